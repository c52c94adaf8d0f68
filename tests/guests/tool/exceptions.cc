/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An exception that passes a destructor, is caught, is thrown again and is caught for good. */
#include <cstdio>
#include <stdexcept>

#define FUNCTION __attribute__((noipa))

static volatile int effect;

namespace demo
{
FUNCTION void cleanup()
{
    effect = 1;
}

struct Guard {
    __attribute__((always_inline)) ~Guard()
    {
        cleanup();
    }
};

FUNCTION void thrower(int n)
{
    if (n)
        throw std::runtime_error("planned");
}

FUNCTION void guarded()
{
    Guard guard;
    thrower(1);
}

FUNCTION void noted()
{
    effect = 2;
}

FUNCTION void rethrower()
{
    try {
        guarded();
    } catch (...) {
        noted();
        throw;
    }
}

FUNCTION void after()
{
    effect = 3;
}
} // namespace demo

int main()
{
    for (int i = 0; i < 2; i++) {
        try {
            demo::rethrower();
        } catch (const std::exception &error) {
            std::puts(error.what());
        }
        demo::after();
    }
    return 0;
}
