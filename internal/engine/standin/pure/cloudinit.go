package pure

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"mime/multipart"
	"net/textproto"

	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

func cloudinitProvider() plugin.Provider {
	config := computation{
		attributes: attributes{
			"id": text, "rendered": text,
			"gzip": byDefault(true), "base64_encode": byDefault(true), "boundary": byDefault("MIMEBOUNDARY"),
		},
		blocks: map[string]attributes{"part": {
			"content": required(cty.String), "content_type": byDefault("text/plain"),
			"filename": optionalText, "merge_type": optionalText,
		}},
		compute: renderCloudConfig,
	}
	return plugin.Provider{
		Resources:   map[string]plugin.Resource{"cloudinit_config": config.resource()},
		DataSources: map[string]plugin.Source{"cloudinit_config": config.source()},
	}
}

// renderCloudConfig gives the official provider's bytes, since their number decides whether a cloud takes them.
func renderCloudConfig(_ context.Context, o object) (results, error) {
	if o.flag("gzip") && !o.flag("base64_encode") {
		return nil, errors.New("base64_encode must be true where gzip is")
	}
	rendered, err := multipartOf(o)
	if o.flag("gzip") {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(rendered) // A buffer takes all.
		err, rendered = errors.Join(err, packer.Close()), packed.Bytes()
	}
	if o.flag("base64_encode") {
		rendered = base64.StdEncoding.AppendEncode(nil, rendered)
	}
	return results{"id": fmt.Sprint(crc32.ChecksumIEEE(rendered)), "rendered": string(rendered)}, err
}

func multipartOf(o object) ([]byte, error) {
	var message bytes.Buffer
	parts := multipart.NewWriter(&message)
	if err := parts.SetBoundary(o.text("boundary")); err != nil {
		return nil, err
	}
	fmt.Fprintf(&message, "Content-Type: multipart/mixed; boundary=\"%s\"\nMIME-Version: 1.0\r\n\r\n", parts.Boundary())
	for _, part := range o.blocks("part") {
		header := textproto.MIMEHeader{
			"Content-Type": {part.text("content_type")}, "Mime-Version": {"1.0"}, "Content-Transfer-Encoding": {"7bit"},
		}
		if name := part.text("filename"); name != "" {
			header.Set("Content-Disposition", `attachment; filename="`+name+`"`)
		}
		if merge := part.text("merge_type"); merge != "" {
			header.Set("X-Merge-Type", merge)
		}
		body, err := parts.CreatePart(header)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(body, part.text("content"))
	}
	err := parts.Close()
	return message.Bytes(), err
}
