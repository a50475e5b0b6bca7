#include "threads.h"

#include <pthread.h>
#include <stdlib.h>

bool run_on_threads(void *(*work)(void *), void *shared, size_t threads) {
    pthread_t *workers = calloc(threads, sizeof *workers);
    size_t started = 0;
    while (workers && started < threads && !pthread_create(&workers[started], NULL, work, shared))
        started++;
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
    free(workers);
    return started == threads;
}
