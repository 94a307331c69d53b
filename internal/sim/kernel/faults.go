package kernel

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Fault is one thing that goes wrong with a request.
type Fault string

// The faults. Refusals have no effect on the cloud; lost answers have theirs.
const (
	NoFault    Fault = ""
	RefuseJSON Fault = "refuse"      // 503 in the cloud's own error format
	RefuseHTML Fault = "refuse-html" // 502 page from a gateway
	LoseAnswer Fault = "lose"        // 504 page from a gateway
	LoseConn   Fault = "lose-close"  // the connection closes
	Fail       Fault = "fail"        // accepted work fails
	Lag        Fault = "lag"         // the effect is visible late
	Stall      Fault = "stall"       // the work stands still for a while
	Quirk      Fault = "quirk"       // the answer is that of a slightly different API
	Broken     Fault = "broken"      // the route is one of [Conditions.Broken]
)

// Faults holds the probability of each kind of fault.
type Faults struct {
	Refuse float64 `json:"refuse"`
	Lose   float64 `json:"lose"`
	Fail   float64 `json:"fail"`
	Lag    float64 `json:"lag"`
	Stall  float64 `json:"stall"`
	// Quirk is the share of its [Quirks] that each cloud has.
	Quirk float64 `json:"quirk"`
}

type faultRate struct {
	name  string
	rate  *float64
	usual float64
}

func (f *Faults) rates() []faultRate {
	return []faultRate{
		{"refuse", &f.Refuse, 0.05},
		{"lose", &f.Lose, 0.05},
		{"fail", &f.Fail, 0.02},
		{"lag", &f.Lag, 0.05},
		{"stall", &f.Stall, 0.02},
		{string(Quirk), &f.Quirk, 0.5},
	}
}

// UsualRates gives each kind of fault with a rate that suits it.
func UsualRates() iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for _, kind := range new(Faults).rates() {
			if !yield(kind.name, kind.usual) {
				return
			}
		}
	}
}

// ParseFaults reads a list such as "refuse=0.05,lose=5%", "all" or "none".
// Later entries override earlier ones, so "all,fail=0" works.
func ParseFaults(text string) (Faults, error) {
	var faults Faults
	for entry := range strings.SplitSeq(strings.ToLower(text), ",") {
		if err := faults.set(strings.TrimSpace(entry)); err != nil {
			return Faults{}, err
		}
	}
	return faults, nil
}

func (f *Faults) set(entry string) error {
	switch entry {
	case "":
		return nil
	case "none":
		*f = Faults{}
		return nil
	case "all":
		for _, kind := range f.rates() {
			// The others pass, so a configuration must come out the same. A quirk stays, and may show in a plan.
			if kind.name != string(Quirk) {
				*kind.rate = kind.usual
			}
		}
		return nil
	}
	name, value, _ := strings.Cut(entry, "=")
	for _, kind := range f.rates() {
		if kind.name != strings.TrimSpace(name) {
			continue
		}
		number, percent := strings.CutSuffix(strings.TrimSpace(value), "%")
		rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if percent {
			rate /= 100
		}
		if err != nil || !validRate(rate) {
			return fmt.Errorf("fault %q needs a rate from 0 to 1, as in %s=0.05", entry, kind.name)
		}
		*kind.rate = rate
		return nil
	}
	return fmt.Errorf("unknown fault %q: use refuse=R, lose=R, fail=R, lag=R, stall=R, quirk=R, all or none", entry)
}

func validRate(rate float64) bool { return !math.IsNaN(rate) && rate >= 0 && rate <= 1 }

// Validate reports the first rate that is no probability.
func (f Faults) Validate() error {
	for _, kind := range f.rates() {
		if !validRate(*kind.rate) {
			return fmt.Errorf("fault %s needs a rate from 0 to 1, not %g", kind.name, *kind.rate)
		}
	}
	return nil
}

// String gives the form that [ParseFaults] reads.
func (f Faults) String() string {
	var entries []string
	for _, kind := range f.rates() {
		if *kind.rate > 0 {
			entries = append(entries, kind.name+"="+strconv.FormatFloat(*kind.rate, 'g', -1, 64))
		}
	}
	if len(entries) == 0 {
		return "none"
	}
	return strings.Join(entries, ",")
}

// onTheWire picks what happens between client and cloud.
func (f Faults) onTheWire(rng *rand.Rand, write bool) Fault {
	switch {
	case chance(rng, f.Refuse):
		return either(rng, RefuseJSON, RefuseHTML)
	case write && chance(rng, f.Lose):
		return either(rng, LoseAnswer, LoseConn)
	default:
		return NoFault
	}
}

func (f Faults) inTheCloud(fault Fault) float64 {
	return map[Fault]float64{Fail: f.Fail, Lag: f.Lag, Stall: f.Stall}[fault]
}

func chance(rng *rand.Rand, rate float64) bool { return rate > 0 && rng.Float64() < rate }

func either(rng *rand.Rand, a, b Fault) Fault {
	if rng.IntN(2) == 0 {
		return a
	}
	return b
}
