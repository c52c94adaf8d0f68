/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls `work` before, between and after the markers `begin` and `end`, in several ways. */
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

#include "../scenario.h"
#include "../stub.h"

FUNCTION void begin(void)
{
    WORK();
}

FUNCTION void end(void)
{
    WORK();
}

FUNCTION void work(void)
{
    for (int i = 0; i < 1000; i++)
        WORK();
}

INLINED void work_times(int count)
{
    while (count--)
        work();
}

FUNCTION void twice(void)
{
    work_times(1);
    begin();
    work_times(2);
    end();
    work_times(4);
    end();
    begin();
    work_times(8);
    end();
    work_times(16);
    WORK();
}

FUNCTION void jump_to_begin(void)
{
    begin();
}

FUNCTION void jump_to_end(void)
{
    end();
}

FUNCTION void by_tail_calls(void)
{
    work();
    jump_to_begin();
    work();
    jump_to_end();
    work();
    WORK();
}

static sem_t asked, done;

FUNCTION void *worker(void *unused)
{
    for (int count = 1; count <= 4; count *= 2) {
        sem_wait(&asked);
        work_times(count);
        sem_post(&done);
    }
    return unused;
}

INLINED void let_worker_work(void)
{
    sem_post(&asked);
    sem_wait(&done);
}

FUNCTION void in_another_thread(void)
{
    pthread_t thread;
    sem_init(&asked, 0, 0);
    sem_init(&done, 0, 0);
    pthread_create(&thread, NULL, worker, NULL);
    let_worker_work();
    begin();
    let_worker_work();
    end();
    let_worker_work();
    pthread_join(thread, NULL);
}

FUNCTION void nothing(void)
{
}

INLINED char *new_stub(void)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stub_emit(code);
    return code;
}

FUNCTION void generated(void)
{
    char *first = new_stub();
    char *last = new_stub();
    VALGRIND_JIT_REGISTER_MAP("jit_begin", first, first + sizeof stub_code);
    VALGRIND_JIT_REGISTER_MAP("jit_end", last, last + sizeof stub_code);
    work();
    STUB_CALL(first, work);
    work();
    STUB_CALL(last, work);
    WORK();
}

FUNCTION void named_late(void)
{
    char *code = new_stub();
    STUB_CALL(code, nothing);
    work();
    VALGRIND_JIT_REGISTER_LATE_MAP("jit_begin", code, code + sizeof stub_code);
    STUB_CALL(code, nothing);
    work_times(2);
    WORK();
}

FUNCTION void logical(void)
{
    work();
    JITREG_ENTER("script");
    work_times(2);
    JITREG_LEAVE();
    WORK();
}

MAIN(SCENARIO(twice), SCENARIO(by_tail_calls), SCENARIO(in_another_thread), SCENARIO(generated),
     SCENARIO(named_late), SCENARIO(logical))
