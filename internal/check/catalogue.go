package check

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/hetzner"
)

// catalogueName matches a server type or an image that an error names.
var catalogueName = regexp.MustCompile(`(?i)\b(?:type|image) "?([a-z][a-z-]*[0-9](?:\.?[0-9])*)\b`)

// ionosCatalogueMiss matches an error about an image or a CPU family that IONOS is said to lack.
var ionosCatalogueMiss = regexp.MustCompile(
	`(?is)ionoscloud_.*(no image|unknown image alias|CPU family \w+ is not offered)`)

// withCatalogue adds what the simulator knows of its catalogues to a finding.
func (l *lifecycle) withCatalogue(finding Finding) Finding {
	if ionosCatalogueMiss.MatchString(finding.String()) {
		finding.Message += "\nThe simulator has only a sample of IONOS's images and CPU families, so the real cloud " +
			"may have this one. settle rehearse uses the real catalogue."
	}
	return l.withRetirement(finding)
}

// withRetirement adds the way out to a finding about something retired, of which the API tells little.
func (l *lifecycle) withRetirement(finding Finding) Finding {
	if strings.Contains(finding.Message, "deprecated_api_endpoint") {
		finding.Message += "\n" + stillThere(hetzner.LastDayOfDatacenters())
	}
	for _, match := range catalogueName.FindAllStringSubmatch(finding.Message, -1) {
		retirement, retired := hetzner.Retired(strings.ToLower(match[1]))
		if date := l.options.APIDate; !retired || !date.IsZero() && !date.After(retirement.LastDay) {
			continue
		}
		where := ""
		if len(retirement.Locations) > 0 {
			where = " in " + strings.Join(retirement.Locations, ", ")
		}
		finding.Message += fmt.Sprintf("\n%s has been retired%s since %s.", match[1], where,
			retirement.LastDay.AddDate(0, 0, 1).Format(time.DateOnly))
		if retirement.Successor != "" {
			finding.Message += " Its nearest successor is " + retirement.Successor + "."
		}
		finding.Message += " " + stillThere(retirement.LastDay)
		break
	}
	return finding
}

func stillThere(lastDay time.Time) string {
	return "--api-date " + lastDay.Format(time.DateOnly) + " still has it."
}
