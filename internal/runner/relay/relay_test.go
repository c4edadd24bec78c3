package relay

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"
)

// The runner's tests put real engines and providers at the two ends. These look at the frames.

func field(number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
}

func entry(number protowire.Number, name string) []byte {
	return field(number, slices.Concat(field(1, []byte(name)), field(2, []byte("its schema"))))
}

func message(fields ...[]byte) []byte {
	body := slices.Concat(fields...)
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
}

const getSchema = "/tfplugin5.Provider/GetSchema"

var (
	inUse = map[string]bool{"cloud_used": true}
	whole = message(
		field(1, []byte("settings")),
		entry(2, "cloud_other"),
		entry(2, "cloud_used"),
		entry(3, "cloud_other"),
		entry(7, "a_function"),
	)
	trimmed = message(field(1, []byte("settings")), entry(2, "cloud_used"), entry(7, "a_function"))
)

func TestRelay(t *testing.T) {
	var cleartext http.Protocols
	cleartext.SetUnencryptedHTTP2(true)
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		return listener
	}
	var asked atomic.Int32
	provider := &http.Server{
		Protocols:         &cleartext,
		ReadHeaderTimeout: time.Minute,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer, _ := io.ReadAll(r.Body)
			switch r.URL.Path {
			case "/unknown":
				w.Header().Set(statusKey, "12")
				return
			case getSchema:
				answer = whole
				asked.Add(1)
			}
			finish(w, answer, http.Header{statusKey: {statusOK}})
		}),
	}
	socket := listen()
	go provider.Serve(socket) //nolint:errcheck // It ends with Close.
	defer provider.Close()
	conn, err := net.Dial("tcp", socket.Addr().String())
	require.NoError(t, err)
	r := Start(listen(), conn, inUse)
	defer r.Close()

	engine := &http.Client{Transport: &http.Transport{Protocols: &cleartext}}
	expect := func(method string, want []byte, status string) {
		t.Helper()
		answer, err := engine.Post("http://"+r.Address()+method, "application/grpc", bytes.NewReader(whole))
		require.NoError(t, err)
		defer answer.Body.Close()
		got, err := io.ReadAll(answer.Body)
		require.NoError(t, err)
		require.Equal(t, string(want), string(got))
		require.Equal(t, status, answer.Header.Get(statusKey)+answer.Trailer.Get(statusKey))
	}
	expect(getSchema, trimmed, statusOK)
	expect(getSchema, trimmed, statusOK)
	require.EqualValues(t, 1, asked.Load())
	expect("/tfplugin5.Provider/ApplyResourceChange", whole, statusOK)
	expect("/unknown", nil, "12")
	require.NoError(t, provider.Close())
	expect("/tfplugin5.Provider/ApplyResourceChange", nil, statusUnavailable)
}

func TestWhatCannotBeReadIsLeftWhole(t *testing.T) {
	compressed := append([]byte{1}, whole[1:]...)
	for _, answer := range [][]byte{nil, compressed, whole[:len(whole)-1], slices.Concat(whole, whole),
		message(entry(2, "cloud_other"), []byte{0xff})} {
		require.Equal(t, answer, trim(answer, typeFields[getSchema], inUse))
	}
}

func FuzzTrim(f *testing.F) {
	f.Add(whole[prefixSize:])
	f.Add(field(2, nil))
	f.Fuzz(func(t *testing.T, body []byte) {
		once := trim(message(body), typeFields[getSchema], inUse)
		require.LessOrEqual(t, len(once), prefixSize+len(body))
		require.Equal(t, once, trim(once, typeFields[getSchema], inUse))
	})
}
