/* simavr's own loader aborts on a file that it does not expect, and takes only two sections. */
#include "image.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sim_hex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DATA_SPACE 0x800000 /* Where the toolchain puts all that is not flash. */
#define BOOT_SIZE_MAX 8192  /* The largest boot section of any AVR. */
#define FAMILY_MASK 0x7F
#define FAMILY_AVR6 6 /* Chips with a 3-byte program counter. */

static const char *load_segments(avr_t *avr, Elf *elf)
{
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header))
        return "not an ELF image";
    if (header.e_machine != EM_AVR)
        return "not built for an AVR";
    if (((header.e_flags & FAMILY_MASK) == FAMILY_AVR6) != (avr->address_size == 3))
        return "built for another chip: check --mcu";

    size_t size, loaded = 0;
    char *bytes = elf_rawfile(elf, &size);
    for (int i = 0; i < header.e_phnum; i++) {
        GElf_Phdr segment;
        if (!bytes || !gelf_getphdr(elf, i, &segment) || segment.p_offset > size ||
            segment.p_filesz > size - segment.p_offset)
            return "cut short";
        if (segment.p_type != PT_LOAD || segment.p_paddr >= DATA_SPACE)
            continue;
        if (segment.p_paddr + segment.p_filesz > avr->flashend + 1ULL)
            return "too large for this chip's flash";
        memcpy(avr->flash + segment.p_paddr, bytes + segment.p_offset, segment.p_filesz);
        loaded += segment.p_filesz;
    }
    return loaded ? NULL : "no code in it";
}

const char *image_load(avr_t *avr, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    const char *fault = load_segments(avr, elf);
    elf_end(elf);
    close(file);
    return fault;
}

/* The first chunk is the code. Optiboot has a second, with its version, which nothing needs. */
static const char *load_boot_section(avr_t *avr, const ihex_chunk_t *code)
{
    const uint32_t flash_size = avr->flashend + 1;
    uint32_t section_size = flash_size - code->baseaddr;
    if (code->baseaddr == 0 || code->baseaddr >= flash_size || section_size > BOOT_SIZE_MAX)
        return "not a bootloader for this chip: check --mcu";
    /* Debian 12's Optiboot is 20 bytes too long for its section. Its jumps are relative, so it
     * runs as well in the next larger one. */
    if (code->size > section_size)
        section_size *= 2;
    if (code->size > section_size || section_size > flash_size)
        return "too large for this chip's flash";
    avr->pc = avr->reset_pc = flash_size - section_size;
    memcpy(avr->flash + avr->reset_pc, code->data, code->size);
    return NULL;
}

const char *image_load_bootloader(avr_t *avr, const char *path)
{
    if (access(path, R_OK) != 0)
        return strerror(errno);
    ihex_chunk_t *chunks = NULL;
    FILE *errors = stderr;
    stderr = stdout; /* Which is discarded: simavr complains of every start address record. */
    int count = read_ihex_chunks(path, &chunks);
    stderr = errors;
    if (count <= 0)
        return "not an Intel HEX file";
    const char *fault = load_boot_section(avr, chunks);
    for (int i = 0; i < count; i++)
        free(chunks[i].data);
    free(chunks);
    return fault;
}
