// Package storage is IONOS Object Storage, as operations that return once their effect is visible.
// The AWS SDK signs and encodes, and package converge retries and waits. It knows no Terraform.
package storage

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"io"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/settle/settle/internal/converge"
)

// The regions whose buckets belong to the contract, and those whose buckets belong to a user.
var (
	ContractRegions = []string{"eu-central-3", "eu-central-4", "us-central-1"}
	UserRegions     = []string{"de", "eu-central-2", "eu-south-2"}
	Regions         = slices.Concat(ContractRegions, UserRegions)
)

// Host is a region's host on the real cloud.
func Host(region string) string {
	if region == "de" {
		region = "eu-central-1"
	}
	return "s3." + region + ".ionoscloud.com"
}

// Settings say how to reach one contract's buckets.
type Settings struct {
	AccessKey, SecretKey string
	// Region is asked first for a bucket whose region is not known. It may be empty.
	Region  string
	Version string
	// Route returns a region's URL, and the network that leads there.
	Route func(region string) (endpoint string, network http.RoundTripper, err error)
}

// Client serves every region. It picks host and signature for each call.
type Client struct {
	settings Settings
	regions  converge.Memo[string, *region]
	// homes holds the region of each bucket that this run has met.
	homes converge.Memo[string, string]
	names converge.Locks
}

// New returns a client, and sends no request.
func New(settings Settings) *Client { return &Client{settings: settings} }

// region is the API at one host.
type region struct {
	name, endpoint string
	s3             *s3.Client
	runtime        *converge.API
}

func (c *Client) in(ctx context.Context, name string) (*region, error) {
	return c.regions.Get(ctx, name, func(context.Context) (*region, error) {
		endpoint, network, err := c.settings.Route(name)
		if err != nil {
			return nil, err
		}
		r := &region{name: name, endpoint: endpoint, runtime: converge.New(dialect(name), network)}
		// With options alone, the SDK consults no AWS profile, variable or metadata address.
		r.s3 = s3.New(s3.Options{
			Region: name, BaseEndpoint: &endpoint, UsePathStyle: true,
			Credentials: aws.CredentialsProviderFunc(c.credentials),
			HTTPClient:  r, Retryer: aws.NopRetryer{}, ContinueHeaderThresholdBytes: -1,
			RequestChecksumCalculation: aws.RequestChecksumCalculationWhenRequired,
			ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
			APIOptions: []func(*middleware.Stack) error{
				checkWithMD5, smithyhttp.SetHeaderValue("User-Agent", c.userAgent()),
			},
		})
		return r, nil
	})
}

func (c *Client) userAgent() string { return "settle/" + cmp.Or(c.settings.Version, "dev") }

func (c *Client) credentials(context.Context) (aws.Credentials, error) {
	return aws.Credentials{AccessKeyID: c.settings.AccessKey, SecretAccessKey: c.settings.SecretKey}, nil
}

// Do implements [s3.HTTPClient]. It follows no redirect, and words every refusal itself.
func (r *region) Do(req *http.Request) (*http.Response, error) {
	if upload, streamed := req.Context().Value(uploadKey{}).(*io.SectionReader); streamed {
		req.GetBody = func() (io.ReadCloser, error) {
			return io.NopCloser(io.NewSectionReader(upload, 0, upload.Size())), nil
		}
	}
	response, err := r.runtime.RoundTrip(req)
	if err != nil {
		return nil, sendError{err}
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // It is in memory.
	return nil, sendError{newRefusal(req.Method+" "+req.URL.Path, response.StatusCode, body)}
}

// checkWithMD5 sends the Content-MD5 that IONOS asks for, in place of the SDK's CRC32.
func checkWithMD5(stack *middleware.Stack) error {
	const computesCRC = "AWSChecksum:ComputeInputPayloadChecksum"
	if _, checks := stack.Finalize.Get(computesCRC); !checks || stack.ID() == "PutObject" {
		return nil
	}
	if _, err := stack.Finalize.Remove(computesCRC); err != nil {
		return err
	}
	return smithyhttp.AddContentChecksumMiddleware(stack)
}

func md5Of(content io.Reader) ([]byte, error) {
	hash := md5.New()
	_, err := io.Copy(hash, content)
	return hash.Sum(nil), err
}

func inBase64(sum []byte) *string { return new(base64.StdEncoding.EncodeToString(sum)) }

// optional is nil for the zero value, so that the SDK does not send it.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
