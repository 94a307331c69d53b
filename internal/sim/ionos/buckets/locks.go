package buckets

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

const (
	modeHeader  = "X-Amz-Object-Lock-Mode"
	untilHeader = "X-Amz-Object-Lock-Retain-Until-Date"
	holdHeader  = "X-Amz-Object-Lock-Legal-Hold"
)

var errLocked = &refusal{errDenied.status, errDenied.code, "The version is protected by object lock"} // [tests]

func isLockMode(mode string) bool { return mode == "GOVERNANCE" || mode == "COMPLIANCE" }

// lock checks the locks of a new version. One with no retention gets the bucket's default. [spec]
func (c call) lock(v *version) *refusal {
	mode, until := v.Header.Get(modeHeader), v.Header.Get(untilHeader)
	switch {
	case mode+until+v.Header.Get(holdHeader) != "" && !c.bucket.locksObjects():
		return errNoLocking
	case mode+until != "":
		return c.retain(v, mode, parseTime(until))
	}
	for _, usual := range c.bucket.setting("object-lock").all("Rule", "DefaultRetention") {
		days, _ := strconv.Atoi(usual.text("Days")) // One of the two is absent.
		years, _ := strconv.Atoi(usual.text("Years"))
		return c.retain(v, usual.text("Mode"), c.env.Now.AddDate(years, 0, days))
	}
	return nil
}

func (c call) retain(v *version, mode string, until time.Time) *refusal {
	if !isLockMode(mode) || !until.After(c.env.Now) { // [spec]
		return invalid("InvalidArgument", "A retention needs a mode, and a date in the future")
	}
	v.Header.Set(modeHeader, mode)
	v.Header.Set(untilHeader, kernel.Stamp(until))
	return nil
}

// retains reports whether a retention stands in the call's way. Only governance can be bypassed. [spec]
func (c call) retains(v *version) bool {
	bypasses := strings.EqualFold(c.Header.Get("X-Amz-Bypass-Governance-Retention"), "true")
	return parseTime(v.Header.Get(untilHeader)).After(c.env.Now) &&
		(!bypasses || v.Header.Get(modeHeader) != "GOVERNANCE")
}

func (c call) getHold() (kernel.Response, *refusal) {
	return c.getLock(holdHeader, func(v *version) *element {
		return branch("LegalHold", leaf("Status", v.Header.Get(holdHeader)))
	})
}

func (c call) getRetention() (kernel.Response, *refusal) {
	return c.getLock(modeHeader, func(v *version) *element {
		return branch("Retention",
			leaf("Mode", v.Header.Get(modeHeader)), leaf("RetainUntilDate", v.Header.Get(untilHeader)))
	})
}

func (c call) getLock(header string, show func(*version) *element) (none kernel.Response, no *refusal) {
	v, no := c.subject()
	switch { // [spec]
	case no != nil:
		return none, no
	case !c.bucket.locksObjects():
		return none, errNoLocking
	case v.Header.Get(header) == "":
		return none, &refusal{http.StatusNotFound, "NoSuchObjectLockConfiguration", "The version has no such lock"}
	}
	return answerXML(show(v).String()), nil
}

func (c call) putHold() (kernel.Response, *refusal) {
	return c.edit(func(v *version, document *element) *refusal {
		status := document.text("Status")
		switch { // [spec]
		case !c.bucket.locksObjects():
			return errNoLocking
		case status != "ON" && status != "OFF":
			return errMalformed
		}
		v.Header.Set(holdHeader, status)
		return nil
	})
}

// putRetention always lets a retention grow. A document with no mode takes it away. [assumed]
func (c call) putRetention() (kernel.Response, *refusal) {
	return c.edit(func(v *version, document *element) *refusal {
		mode, until := document.text("Mode"), parseTime(document.text("RetainUntilDate"))
		grows := mode == v.Header.Get(modeHeader) && !until.Before(parseTime(v.Header.Get(untilHeader)))
		switch {
		case !c.bucket.locksObjects():
			return errNoLocking
		case !grows && c.retains(v):
			return errLocked
		case mode != "":
			return c.retain(v, mode, until)
		}
		v.Header.Del(modeHeader)
		v.Header.Del(untilHeader)
		return nil
	})
}
