#define configCPU_CLOCK_HZ 25000000UL
#ifdef BOARD_TICK_HZ
#define configTICK_RATE_HZ BOARD_TICK_HZ
#else
#define configTICK_RATE_HZ ((TickType_t)1000)
#endif
#define configMINIMAL_STACK_SIZE 128
#define configMAX_PRIORITIES 6
#define configMAX_SYSCALL_INTERRUPT_PRIORITY 0x80
#define configUSE_PREEMPTION 1
#define configUSE_TICKLESS_IDLE 0
#define configUSE_TIMERS 1
#define configTIMER_TASK_PRIORITY 2 /* Below the application's task, which can starve it. */
#define configSUPPORT_STATIC_ALLOCATION 1
#define INCLUDE_xTaskDelayUntil 1
#define configASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
