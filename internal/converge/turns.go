package converge

import (
	"context"
	"time"
)

// Goroutines that one event wakes go on a hair apart, in the order in which they came. No API can tell,
// and in fake time it makes a run repeatable: only one of them is at work at any instant.
const (
	handOver = time.Nanosecond
	// wakeGap is longer than any row of hand-overs that one woken goroutine sets off.
	wakeGap = time.Microsecond
)

// takeIfFree takes a place in a channel, if that needs no wait.
func takeIfFree(place chan<- struct{}) bool {
	select {
	case place <- struct{}{}:
		return true
	default:
		return false
	}
}

// takeTurn waits, first come first served, for a place in a channel. It reports false if ctx ends first.
func takeTurn(ctx context.Context, place chan<- struct{}) bool {
	if takeIfFree(place) {
		return true
	}
	select {
	case place <- struct{}{}:
		time.Sleep(handOver)
		return true
	case <-ctx.Done():
		return false
	}
}
