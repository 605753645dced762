/* A text file, from its bytes to the results. Its length picks the options, so that any input is
 * also a file that `tare import` can be given. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(data, size, size);
    return 0;
}
