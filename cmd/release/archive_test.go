package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
)

func TestWindowsGetsAZip(t *testing.T) {
	extension, content, _ := archive("windows", []byte("program"), nil)
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	if binary, err := fs.ReadFile(files, "settle.exe"); string(binary) != "program" || extension != ".zip" {
		t.Errorf("got %q in a %s: %v", binary, extension, err)
	}
}

func TestOthersGetAnExecutableInATarball(t *testing.T) {
	_, content, _ := archive("linux", []byte("program"), nil)
	unpacked, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	for files := tar.NewReader(unpacked); ; {
		header, err := files.Next()
		if err != nil {
			t.Fatal(err)
		}
		if binary, _ := io.ReadAll(
			files); header.Name == "settle" && header.Mode == 0o755 &&
			string(binary) == "program" {
			return
		}
	}
}
