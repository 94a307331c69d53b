package kernel

import "testing"

func TestParseFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "none",
		" Refuse = 0.1 , LOSE=5% ,": "refuse=0.1,lose=0.05",
		"all,fail=0":                "refuse=0.05,lose=0.05,lag=0.05,stall=0.02",
		"quirk=1,all,refuse=0,lose=0,fail=0,lag=0": "stall=0.02,quirk=1",
		"all,none,lag=1\r\n":                       "lag=1",
	} {
		if got, err := ParseFaults(text); err != nil || got.String() != want {
			t.Errorf("%q gives %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{
		"refuse", "refuse=5", "lose=-0.1", "lag=NaN", "drop=0.1", "refuse=0,05", "stall=101%",
	} {
		if got, err := ParseFaults(text); err == nil {
			t.Errorf("%q gives %v, want an error", text, got)
		}
	}
}

func FuzzParseFaults(f *testing.F) {
	for _, seed := range []string{"all", "none", "refuse=0.05,lose=5%", "fail=1e-9", "lag=0x1p-2", "stall=inf", "=,="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		faults, err := ParseFaults(text)
		if err != nil {
			return
		}
		if again, err := ParseFaults(faults.String()); err != nil || again != faults || faults.Validate() != nil {
			t.Errorf("%q gives %+v, which reads back as %+v, %v", text, faults, again, err)
		}
	})
}
