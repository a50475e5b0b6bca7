// A queue whose links lie in its items, so that adding one never allocates. All zero is empty.
#pragma once

#include <stddef.h>

struct link {
    struct link *previous, *next;
};

struct queue {
    struct link *first, *last;
    unsigned count;
};

// The struct that has `pointer` as this member.
#define OWNER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

static inline void queue_insert(struct queue *queue, struct link *link, struct link *previous,
                                struct link *next) {
    *link = (struct link){previous, next};
    *(previous ? &previous->next : &queue->first) = link;
    *(next ? &next->previous : &queue->last) = link;
    queue->count++;
}

static inline void queue_push(struct queue *queue, struct link *link) {
    queue_insert(queue, link, queue->last, NULL);
}

static inline void queue_push_front(struct queue *queue, struct link *link) {
    queue_insert(queue, link, NULL, queue->first);
}

static inline void queue_remove(struct queue *queue, struct link *link) {
    *(link->previous ? &link->previous->next : &queue->first) = link->next;
    *(link->next ? &link->next->previous : &queue->last) = link->previous;
    queue->count--;
}

// The queue must not be empty.
static inline struct link *queue_pop(struct queue *queue) {
    struct link *link = queue->first;
    queue->first = link->next;
    *(link->next ? &link->next->previous : &queue->last) = NULL;
    queue->count--;
    return link;
}
