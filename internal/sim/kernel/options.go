// Package kernel is the simulator's core: clock, scheduler, seeded randomness,
// faults, rate buckets, trace and persistence. It knows no cloud. A cloud plugs
// in through [Cloud] and [World], and gets time and randomness through [Env].
package kernel

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Options configure a simulator. The zero value runs in real time, in memory,
// with no faults and the clouds' own rate limits.
type Options struct {
	Speed     Speed
	Seed      uint64
	Strict    bool
	Faults    Faults
	RateLimit RateLimit
	// APIDate makes the clouds behave as on that day. Zero means today's API.
	APIDate time.Time
	// OtherPicks makes the clouds pick other addresses than they usually would, which
	// shows what in a configuration follows from them. It is not a real behaviour.
	OtherPicks bool
	// DataDir keeps the clouds on disk. Empty means memory only.
	DataDir string
	// Inject, if set, picks a fault for single requests, ahead of Faults.
	// It is called under the simulator's lock, in the order of arrival.
	Inject func(*Request) Fault
}

// ParseAPIDate reads a day.
func ParseAPIDate(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil {
		return day, fmt.Errorf("API date %q is not valid: give a day such as 2026-08-17", text)
	}
	return day, nil
}

// Speed divides every duration, latency and refill time. Zero means 1.
type Speed float64

// Instant is the speed at which work finishes within its own answer.
const Instant = Speed(math.MaxFloat64)

const (
	minSpeed = 0.01
	maxSpeed = 100_000
)

// ParseSpeed reads a factor or the word "instant".
func ParseSpeed(text string) (Speed, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "instant") {
		return Instant, nil
	}
	factor, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(factor) || factor < minSpeed || factor > maxSpeed {
		return 0, fmt.Errorf("speed %q is not valid: give a number from %g to %d, or \"instant\"",
			text, minSpeed, maxSpeed)
	}
	return Speed(factor), nil
}

func (s Speed) String() string {
	if s == Instant {
		return "instant"
	}
	return strconv.FormatFloat(s.factor(), 'g', -1, 64)
}

// Scale turns a duration at speed 1 into one at this speed.
func (s Speed) Scale(d time.Duration) time.Duration {
	return time.Duration(float64(d) / s.factor())
}

func (s Speed) factor() float64 {
	if s == 0 {
		return 1
	}
	return float64(s)
}

// RateLimit is the size of every rate bucket. Zero keeps the clouds' own sizes.
type RateLimit int

// RateLimitOff refuses no request.
const RateLimitOff RateLimit = -1

// ParseRateLimit reads a bucket size or the word "off".
func ParseRateLimit(text string) (RateLimit, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "off") {
		return RateLimitOff, nil
	}
	size, err := strconv.ParseInt(text, 10, 32)
	if err != nil || size < 1 {
		return 0, fmt.Errorf("rate limit %q is not valid: give a bucket size of 1 or more, or \"off\"", text)
	}
	return RateLimit(size), nil
}

func (r RateLimit) String() string {
	switch r {
	case 0:
		return ""
	case RateLimitOff:
		return "off"
	default:
		return strconv.Itoa(int(r))
	}
}
