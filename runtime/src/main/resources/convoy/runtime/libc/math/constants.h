/*
 * Constants to more than a real's precision. Each is a sum of parts: the nearest number to the true value, then
 * the nearest to what is left. A SHORT part has its last bits clear, so that its product with a small integer is exact.
 */
#pragma once

#if SINGLE_PRECISION
#define HALF_PI ((pair){0x1.921fb6p+0f, -0x1.777a5cp-25f})
#define LN_2 ((pair){0x1.62e43p-1f, -0x1.05c61p-29f})
#define LN_10 ((pair){0x1.26bb1cp+1f, -0x1.12aabap-25f})
#define LOG2_E ((pair){0x1.715476p+0f, 0x1.4ae0cp-26f})
#define LOG10_E ((pair){0x1.bcb7b2p-2f, -0x1.5b235ep-27f})
#define ONE_THIRD ((pair){0x1.555556p-2f, -0x1.555556p-27f})
#define TWO_BY_ROOT_PI ((pair){0x1.20dd76p+0f, -0x1.f7ac92p-25f})
#define HALF_LN_TWO_PI ((pair){0x1.d67f1cp-1f, 0x1.0c97d6p-26f})
#define ATAN_1_4 ((pair){0x1.f5b76p-3f, -0x1.b4dfc8p-29f})
#define ATAN_2_4 ((pair){0x1.dac67p-2f, 0x1.586ed4p-28f})
#define ATAN_3_4 ((pair){0x1.4978fap-1f, 0x1.934f7p-28f})
#define LN_2_SHORT 0x1.62e4p-1f
#define LN_2_REST 0x1.7f7d1cp-20f
#define HALF_PI_SHORT_1 0x1.922p+0f
#define HALF_PI_SHORT_2 -0x1.2aeep-18f
#define HALF_PI_REST -0x1.e973dcp-35f
#else
#define HALF_PI ((pair){0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54})
#define LN_2 ((pair){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define LN_10 ((pair){0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53})
#define LOG2_E ((pair){0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56})
#define LOG10_E ((pair){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57})
#define ONE_THIRD ((pair){0x1.5555555555555p-2, 0x1.5555555555555p-56})
#define TWO_BY_ROOT_PI ((pair){0x1.20dd750429b6dp+0, 0x1.1ae3a914fed8p-56})
#define HALF_LN_TWO_PI ((pair){0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55})
#define ATAN_1_4 ((pair){0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57})
#define ATAN_2_4 ((pair){0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56})
#define ATAN_3_4 ((pair){0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56})
#define LN_2_SHORT 0x1.62e42fefa4p-1
#define LN_2_REST -0x1.8432a1b0e2634p-43
#define HALF_PI_SHORT_1 0x1.921fb54442dp+0
#define HALF_PI_SHORT_2 0x1.8469898cc51p-48
#define HALF_PI_REST 0x1.c06e0e6894812p-94
#endif
