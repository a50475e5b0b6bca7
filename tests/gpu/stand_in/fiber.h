// Cooperative threads. On x86-64 a switch is a dozen instructions; swapcontext makes a system call.
#pragma once

#include <cstddef>

#ifdef __x86_64__

// With this convention on Windows too, the compiler saves the further registers that it keeps
// there.
extern "C" __attribute__((sysv_abi)) void switch_stacks(void **from, void *to);
asm(".text\n"
    "switch_stacks:\n"
    "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "mov %rsp, (%rdi); mov %rsi, %rsp\n"
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "ret");

class Fiber {
  public:
    // `entry` must not return.
    void prepare(char *stack, size_t bytes, void (*entry)()) {
        void **top = reinterpret_cast<void **>(stack + bytes) - HOME_SLOTS;
        top[-1] = nullptr; // the return address of `entry`, which ends a backtrace
        top[-2] = reinterpret_cast<void *>(entry);
        stack_pointer = top - 2 - SAVED_REGISTERS;
    }

    void switch_to(Fiber &next) {
        switch_stacks(&stack_pointer, next.stack_pointer);
    }

  private:
    static constexpr int SAVED_REGISTERS = 6;
    static constexpr int HOME_SLOTS = 4; // which a function on Windows may use above its frame
    void *stack_pointer;
};

#else

#include <ucontext.h>

class Fiber {
  public:
    void prepare(char *stack, size_t bytes, void (*entry)()) {
        getcontext(&context);
        context.uc_stack.ss_sp = stack;
        context.uc_stack.ss_size = bytes;
        makecontext(&context, entry, 0);
    }

    void switch_to(Fiber &next) {
        swapcontext(&context, &next.context);
    }

  private:
    ucontext_t context;
};

#endif
