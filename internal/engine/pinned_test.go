//go:build unix

package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ProtonMail/gopenpgp/v2/crypto"
	"github.com/opentofu/tofudl"

	"github.com/settle/settle/internal/lists"
)

const (
	archiveName   = "tofu_" + PinnedVersion + "_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	sumsName      = "tofu_" + PinnedVersion + "_SHA256SUMS"
	signatureName = sumsName + ".gpgsig"
)

func newKey(t *testing.T) *crypto.Key {
	key, err := crypto.GenerateKey("test", "test@example.com", "x25519", 0)
	must(t, err)
	return key
}

// signedRelease holds a program that prints the text.
func signedRelease(t *testing.T, key *crypto.Key, text string) fstest.MapFS {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	must(
		t,
		errors.Join(writer.AddFS(fstest.MapFS{"tofu": {Data: []byte("#!/bin/sh\necho " + text)}}),
			writer.Close(), compressor.Close()),
	)
	sums := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), archiveName)
	ring, err := crypto.NewKeyRing(key)
	must(t, err)
	signature, err := ring.SignDetached(crypto.NewPlainMessage(sums))
	must(t, err)
	files := fstest.MapFS{
		archiveName:   {Data: archive.Bytes()},
		sumsName:      {Data: sums},
		signatureName: {Data: signature.GetBinary()},
	}
	index, err := json.Marshal(
		tofudl.APIResponse{
			Versions: []tofudl.VersionWithArtifacts{{ID: PinnedVersion, Files: slices.Collect(maps.Keys(files))}},
		},
	)
	must(t, err)
	files["api.json"] = &fstest.MapFile{Data: index}
	return files
}

// mirror serves the files on loopback, and has the download trust the key.
func mirror(t *testing.T, files fstest.MapFS, trusted *crypto.Key) []tofudl.ConfigOpt {
	server := httptest.NewServer(http.FileServerFS(files))
	t.Cleanup(server.Close)
	public, err := trusted.GetArmoredPublicKey()
	must(t, err)
	return []tofudl.ConfigOpt{
		tofudl.ConfigGPGKey(public),
		tofudl.ConfigHTTPClient(server.Client()),
		tofudl.ConfigAPIURL(
			server.URL + "/api.json"),
		tofudl.ConfigDownloadMirrorURLTemplate(server.URL + "/{{ .Artifact }}"),
	}
}

func TestASignedReleaseIsInstalled(t *testing.T) {
	bareMachine(t)
	key := newKey(t)
	var said strings.Builder
	binary, err := installPinned(
		t.Context(),
		&said,
		mirror(t, signedRelease(t, key, "OpenTofu v"+PinnedVersion), key)...)
	if must(t, err); !strings.Contains(said.String(), filepath.Dir(binary)+", from its signed release") {
		t.Errorf("it said %q", said.String())
	}
	if found, _, err := FindPresent(t.Context(), ""); err != nil || found.Path != binary {
		t.Errorf("the next command finds %q, want %q: %v", found.Path, binary, err)
	}
}

func TestASpoiledReleaseIsRefused(t *testing.T) {
	key := newKey(t)
	other := signedRelease(t, newKey(t), "something else")
	for name, c := range map[string]struct {
		swapped []string
		want    string
	}{
		"another archive":           {[]string{archiveName}, "invalid checksum"},
		"with checksums to match":   {[]string{archiveName, sumsName}, "Signature verification failed"},
		"signed with a foreign key": {[]string{archiveName, sumsName, signatureName}, "Signature verification failed"},
	} {
		t.Run(name, func(t *testing.T) {
			bareMachine(t)
			files := signedRelease(t, key, "OpenTofu v"+PinnedVersion)
			for _, file := range c.swapped {
				files[file] = other[file]
			}
			if _, err := installPinned(
				t.Context(),
				t.Output(),
				mirror(t, files, key)...); err == nil ||
				!strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			dir, err := pinnedDir()
			must(t, err)
			entries, err := os.ReadDir(dir)
			must(t, err)
			// The empty lock file stays, since another Settle may be waiting on it.
			if left := lists.Each(entries, os.DirEntry.Name); !slices.Equal(left, []string{"lock"}) {
				t.Errorf("the cache holds %v", left)
			}
		})
	}
}

// A key that has expired, or that a newer library rejects, would fail every download.
func TestTheBuiltInKeyCanVerify(t *testing.T) {
	_, err := tofudl.New(tofudl.ConfigHTTPClient(new(http.Client)))
	must(t, err)
}
