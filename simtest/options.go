package simtest

import (
	"strconv"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// Option changes how a simulator starts.
type Option struct{ apply func(*kernel.Options) error }

// Speed makes work take its real time divided by factor, and turns the rate limits on.
func Speed(factor float64) Option {
	return Option{func(o *kernel.Options) (err error) {
		o.Speed, err = kernel.ParseSpeed(strconv.FormatFloat(factor, 'g', -1, 64))
		return err
	}}
}

// Seed picks the simulator's randomness. The default is 1.
func Seed(seed uint64) Option {
	return Option{func(o *kernel.Options) error { o.Seed = seed; return nil }}
}

// Strict turns on the older, stricter behaviours, and shuffles lists.
func Strict() Option {
	return Option{func(o *kernel.Options) error { o.Strict = true; return nil }}
}

// RateLimit sets the size of every rate bucket. It needs [Speed].
func RateLimit(size int) Option {
	return Option{func(o *kernel.Options) (err error) {
		o.RateLimit, err = kernel.ParseRateLimit(strconv.Itoa(size))
		return err
	}}
}

// APIDate makes the clouds behave as on that day.
func APIDate(day time.Time) Option {
	return Option{func(o *kernel.Options) error { o.APIDate = day; return nil }}
}
