package google

import (
	"bytes"
	"cmp"
	"crypto/md5" //nolint:gosec // Cloud Storage gives each object's MD5 sum.
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/provider/backend"
	"github.com/reprodesk/reprodesk/internal/provider/tree"
)

// media serves the upload and the download of an object's content in Cloud Storage.
func (c *call) media() (backend.Response, bool) {
	switch query := c.URL.Query(); {
	case query.Get("alt") == "media" && c.objects[c.id] != nil:
		content := tree.Text(c.objects[c.id+"/content"], "bytes")
		return backend.Response{Status: http.StatusOK, Header: http.Header{}, Body: []byte(content)}, true
	case query.Get("uploadType") == "multipart" && c.service == "storage":
		return c.upload(), true
	case query.Has("uploadType"):
		return gap("of uploads, only those to Cloud Storage in one request are simulated"), true
	}
	return backend.Response{}, false
}

func (c *call) upload() backend.Response {
	_, parameters, _ := mime.ParseMediaType(c.Header.Get("Content-Type")) // With no boundary, no part can be read.
	reader := multipart.NewReader(bytes.NewReader(c.Body), parameters["boundary"])
	var parts [2][]byte
	var contentType string
	for i := range parts {
		part, err := reader.NextPart()
		if err == nil {
			contentType = part.Header.Get("Content-Type")
			parts[i], err = io.ReadAll(part)
		}
		if err != nil {
			return refuse(http.StatusBadRequest, "INVALID_ARGUMENT", "The upload cannot be read: %v", err)
		}
	}
	object, content := tree.CloneObject(tree.Decode(parts[0])), parts[1]
	sum := md5.Sum(content) //nolint:gosec // See the import.
	check := binary.BigEndian.AppendUint32(nil, crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli)))
	object["md5Hash"], object["crc32c"] = base64.StdEncoding.EncodeToString(sum[:]), base64.StdEncoding.EncodeToString(check)
	object["size"], object["contentType"] = strconv.Itoa(len(content)), cmp.Or(tree.Text(object, "contentType"), contentType)
	id := c.id + "/" + strings.ReplaceAll(cmp.Or(c.URL.Query().Get("name"), tree.Text(object, "name")), "/", "%2F")
	c.objects[id+"/content"] = map[string]any{"bytes": string(content)}
	return c.put(id, object)
}
