#include "errata.h"

#include <avr_timer.h>
#include <string.h>

DEFINE_FIFO(avr_int_vector_p, avr_int_pending);

/* simavr leaves a cleared interrupt in its queue, which fills up while interrupts are off. */
static void drop_cleared(avr_t *avr)
{
    avr_int_pending_t *queue = &avr->interrupts.pending;
    for (int left = avr_int_pending_get_read_size(queue); left > 0; left--) {
        avr_int_vector_t *vector = avr_int_pending_read(queue);
        if (vector->pending)
            avr_int_pending_write(queue, vector);
    }
    if (avr->interrupt_state > 0 && avr_int_pending_isempty(queue))
        avr->interrupt_state = 0;
}

/* A write clears the flags whose bits are set. simavr clears all of a timer's. */
static void write_timer_flags(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused)
{
    (void)unused;
    for (int i = 0; i < avr->interrupts.vector_count; i++) {
        avr_int_vector_t *vector = avr->interrupts.vector[i];
        if (vector->raised.reg == address && (value >> vector->raised.bit & 1))
            avr_clear_interrupt(avr, vector);
    }
    drop_cleared(avr);
}

void errata_mend(avr_t *avr)
{
    for (const avr_io_t *io = avr->io_port; io; io = io->next) {
        const avr_io_addr_t flags =
            strcmp(io->kind, "timer") == 0 ? ((const avr_timer_t *)io)->overflow.raised.reg : 0;
        if (flags)
            avr->io[AVR_DATA_TO_IO(flags)].w.c = write_timer_flags;
    }
}
