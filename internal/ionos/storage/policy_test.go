package storage

import "testing"

func statement(fields string) string { return `{"Statement": [{"Effect": "Allow", ` + fields + `}]}` }

func TestPoliciesCompareByMeaning(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{`"Action": ["a", "b"]`, `"Action": ["b", "a"]`, true},
		{`"Action": ["a"]`, `"Action": "a", "Sid": ""`, true},
		{`"Principal": ["u"]`, `"Principal": {"AWS": "u"}`, true},
		{`"Principal": "*"`, `"Principal": {"AWS": ["*"]}`, true},
		{`"Condition": {"IpAddress": ["r"]}`, `"Condition": {"IpAddress": {"aws:SourceIp": "r"}}`, true},
		{
			`"Condition": {"DateLessThan": "2030-01-01T01:00:00+01:00"}`,
			`"Condition": {"DateLessThan": {"aws:CurrentTime": "2030-01-01T00:00:00Z"}}`, true,
		},
		{`"Action": ["a", "b"]`, `"Action": "a"`, false},
		{`"Action": "a"`, `"NotAction": "a"`, false},
		{`"Principal": {"CanonicalUser": "u"}`, `"Principal": {"AWS": "u"}`, false},
		{`"Action": "a", "Later": "x"`, `"Action": "a"`, false},
		{`"Action": "a", "Condition": {"StringEquals": {"s3:prefix": ""}}`, `"Action": "a"`, false},
	} {
		if got := SamePolicy(statement(test.a), statement(test.b)); got != test.same {
			t.Errorf("%s and %s: the same is %v", test.a, test.b, got)
		}
	}
}

func TestOnlyShortFormsAreReworded(t *testing.T) {
	standard := statement(`"Principal": {"CanonicalUser": ["u"]}, "Later": 1.50`)
	for written, want := range map[string]string{
		standard:                        standard,
		statement(`"Principal": ["u"]`): `{"Statement":[{"Effect":"Allow","Principal":{"AWS":["u"]}}]}`,
	} {
		if got := StandardPolicy(written); got != want {
			t.Errorf("%s is sent as %s", written, got)
		}
	}
}
