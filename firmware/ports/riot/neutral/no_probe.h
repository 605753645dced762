/* For code.sh: the probe asks for this module, and a processor's start-up may test for it. */
#undef MODULE_PERIPH_WDT
