#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
uint64_t time_us_64(void);
uint32_t time_us_32(void);
#ifdef __cplusplus
}
#endif
