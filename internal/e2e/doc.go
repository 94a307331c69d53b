// Package e2e holds the tests that drive the settle binary and real engines.
//
// SETTLE_TEST_ENGINES lists the engines' paths, as PATH does. Unset, the engine is found
// or installed as `settle check` does it. SETTLE_TEST_SEEDS raises the number of seeds
// in the tests of faults, signals and orphans. SETTLE_TEST_FULL adds the combinations
// that are otherwise left out for time: every case in both modes, the commands on every
// engine, and every signal and the faults on every workload.
package e2e
