package converge

import (
	"math"
	"slices"
	"time"
)

const (
	// pollShare is the part of a wait's length that may pass between two polls.
	// On average, finished work goes unnoticed for half of that.
	pollShare = 0.14
	// unknownShare is the same for a kind of work that has not been timed yet.
	unknownShare = 0.25
	// mostCrowdTicks bounds the pace of polls for many waits at once.
	mostCrowdTicks = 5
	// ticksPerRequest is the pause for each full request that a poll takes.
	ticksPerRequest = 2
	keptSamples     = 16
)

// watch is one wait, as far as timing goes.
type watch struct {
	kind string
	// checked is when the work was last seen running.
	began, checked time.Time
}

// durations holds how long each kind of work took lately.
type durations map[string][]time.Duration

// learn records work that ended between its last check and now.
func (d durations) learn(w watch) {
	samples := append(d[w.kind], (w.checked.Sub(w.began)+time.Since(w.began))/2)
	d[w.kind] = samples[max(len(samples)-keptSamples, 0):]
}

// nextPoll is when the first wait is worth a poll, but no sooner after the last
// poll than suits the waits on average: short work must not set the pace for all.
func (d durations) nextPoll(watches []watch, last time.Time, tick, leastGap time.Duration) time.Time {
	if len(watches) == 0 {
		return time.Now().Add(mostPoll)
	}
	// A poll serves all waits, so the more there are, the more time one saves.
	crowd := math.Sqrt(float64(len(watches)))
	leastGap = max(leastGap, time.Duration(float64(tick)*min(crowd, mostCrowdTicks)))
	var first time.Time
	var gaps time.Duration
	for _, w := range watches {
		due, gap := d.due(w, crowd, leastGap)
		if gaps += gap; first.IsZero() || due.Before(first) {
			first = due
		}
	}
	if paced := last.Add(gaps / time.Duration(len(watches))); paced.After(first) {
		return paced
	}
	return first
}

func (d durations) due(w watch, crowd float64, leastGap time.Duration) (due time.Time, gap time.Duration) {
	running := w.checked.Sub(w.began)
	bounded := func(length time.Duration, share float64) time.Duration {
		return max(min(time.Duration(float64(length)*share/crowd), mostPoll), leastGap)
	}
	samples := slices.Sorted(slices.Values(d[w.kind]))
	if len(samples) == 0 {
		gap = bounded(running, unknownShare)
		return w.checked.Add(gap), gap
	}
	gap = bounded(max(samples[len(samples)/2], running), pollShare)
	// One slow sample must not hide that the next piece of work is quick.
	earliest := min(samples[0]*time.Duration(len(samples))/time.Duration(len(samples)+1), running+3*mostPoll)
	return w.began.Add(max(earliest, running+gap)), gap
}
