package access

import (
	"testing"

	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/tfkit"
)

// No request is sent.
func TestWhereARegionsBucketsAre(t *testing.T) {
	const own, other = "s3.eu-central-4.ionoscloud.com", "https://s3.eu-central-3.ionoscloud.com"
	for _, test := range []struct{ general, variable, region, want string }{
		{"", "", "eu-central-4", own},
		{"", "", "de", "s3.eu-central-1.ionoscloud.com"},
		{"api.ionos.com/cloudapi/v6", "", "eu-central-4", own},
		{other, "", "eu-central-4", own},
		{"", other, "eu-central-4", own},
		{other, "", "newer-1", other},
		{"", other, "newer-1", other},
		{"http://127.0.0.1/cloudapi/v6", "", "eu-central-4", "http://127.0.0.1/" + own},
		{"http://127.0.0.1/cloudapi/v6", "http://127.0.0.1/s3", "eu-central-4", "http://127.0.0.1/s3"},
	} {
		a := &Account{
			settings:    api.Settings{Endpoint: test.general},
			Environment: tfkit.Environment{Getenv: func(string) string { return test.variable }},
		}
		if got := a.storageEndpoint(test.region).Name; got != test.want {
			t.Errorf("%+v: the endpoint is %s", test, got)
		}
	}
}
