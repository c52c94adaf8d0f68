/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Processes with known shares of work: number n, from 0, calls `work` n + 1 times. They are the
 * ranks of an MPI job if WITH_MPI is defined, and otherwise a parent and the children it forks. */
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

static void work(void)
{
}

static void serve(int number)
{
    JITREG_START();
    for (int i = 0; i <= number; i++)
        work();
}

int main(void)
{
#ifdef WITH_MPI
    int rank = 0;
    int sum = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    serve(rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    JITREG_STOP();
    return MPI_Finalize();
#else
    serve(0);
    for (int child = 1; child <= 2; child++) {
        usleep(50000);
        if (fork() == 0) {
            serve(child);
            _exit(0);
        }
        wait(NULL);
    }
    return 0;
#endif
}
