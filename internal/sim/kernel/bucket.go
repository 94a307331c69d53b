package kernel

import (
	"math"
	"time"
)

// Limit is a cloud's own rate limit at speed 1.
type Limit struct {
	Name      string
	Size      int
	PerSecond float64
}

// Bucket is the state of a token bucket. The zero value is full.
type Bucket struct {
	Used float64   `json:"used"`
	At   time.Time `json:"at"`
}

// Level is what a bucket holds, after --rate-limit and --speed.
type Level struct {
	Name      string  `json:"name"`
	Size      int     `json:"size"`
	Remaining int     `json:"remaining"`
	PerSecond float64 `json:"per_second"`
	// Full is when the bucket is full again, and Next when it holds one request.
	Full time.Time `json:"-"`
	Next time.Time `json:"-"`
}

// Take spends one request, if there is one.
func (b *Bucket) Take(env *Env, limit Limit) (Level, bool) {
	if env.options.RateLimit == RateLimitOff || env.Instant() {
		*b = Bucket{}
		return b.Level(env, limit), true
	}
	level := b.Level(env, limit)
	if level.Remaining < 1 {
		return level, false
	}
	*b = Bucket{Used: b.used(env.Now, level) + 1, At: env.Now}
	return b.Level(env, limit), true
}

// Level reads the bucket without spending from it.
func (b *Bucket) Level(env *Env, limit Limit) Level {
	level := Level{
		Name: limit.Name, Size: limit.Size, PerSecond: limit.PerSecond * min(env.options.Speed.factor(), maxSpeed),
	}
	if env.options.RateLimit > 0 {
		level.Size = int(env.options.RateLimit)
	}
	used := b.used(env.Now, level)
	after := func(requests float64) time.Time {
		return env.Now.Add(time.Duration(max(requests, 0) / level.PerSecond * float64(time.Second)))
	}
	level.Remaining = level.Size - int(math.Ceil(used))
	level.Full = after(used)
	level.Next = after(used + 1 - float64(level.Size))
	return level
}

func (b *Bucket) used(now time.Time, level Level) float64 {
	refilled := max(now.Sub(b.At).Seconds(), 0) * level.PerSecond
	return min(max(b.Used-refilled, 0), float64(level.Size))
}
