package wire

import (
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// The one user who acts in a simulated contract.
const (
	OwnerEmail     = "owner@example.com"
	OwnerID        = "00000000-0000-4000-8000-000000000001"
	ContractNumber = 30000001
)

// Answer encodes a body, which may be nil.
func Answer(status int, body any) kernel.Response {
	response := kernel.Response{Status: status, Header: http.Header{}}
	if body != nil {
		response.Header.Set("Content-Type", "application/json")
		response.Body = []byte(kernel.JSON(body))
	}
	return response
}

// Error is an answer in the shape of errors. [spec]
func Error(status int, code, message string) kernel.Response {
	return Answer(status, Object{
		"httpStatus": status, "messages": []any{Object{"errorCode": code, "message": message}},
	})
}

// Audit is the metadata that says who wrote an object, and when. Times end in Z. [sdk]
func Audit(created, modified time.Time) Object {
	return Object{
		"createdDate": kernel.Stamp(created), "createdBy": OwnerEmail, "createdByUserId": OwnerID,
		"lastModifiedDate": kernel.Stamp(modified), "lastModifiedBy": OwnerEmail, "lastModifiedByUserId": OwnerID,
	}
}

// Range reads a range, or an address as a range of one.
func Range(text string) netip.Prefix {
	if addr, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(addr, addr.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text) // The zero value says that it is invalid.
	return prefix
}

// Metro is the location whose images, IP blocks and hosts a location also uses. [tests]
func Metro(location string) string {
	if parts := strings.Split(location, "/"); len(parts) > 2 {
		return parts[0] + "/" + parts[1]
	}
	return location
}
