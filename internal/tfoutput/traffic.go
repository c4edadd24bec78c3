package tfoutput

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reprodesk/reprodesk/internal/record"
)

var (
	// logPrefix is what the engine, and a CI system before it, puts in front of each line of a provider's log.
	logPrefix = regexp.MustCompile(`(?m)^[^\[\n]{0,80}\[DEBUG\] +(?:provider|plugin)\.\S+ ?`)
	dumpStart = regexp.MustCompile(`AzureRM (?:Request|Response for (\S+)):`)
	dumpHead  = regexp.MustCompile(`^\s*(?:([A-Z]+) (/\S*) HTTP/\S+|HTTP/\S+ (\d{3})\b)`)
	dumpHost  = regexp.MustCompile(`(?m)^Host: (\S+)`)
	dumpBody  = regexp.MustCompile(`\n\s*\n(?:[0-9a-f]+\n)?\s*[{\[]`)
	chunkSize = regexp.MustCompile(`\n[0-9a-f]{1,6}\n`)
)

// Traffic returns the requests and answers that azurerm wrote to a log at TF_LOG=DEBUG, in the order of the answers. Bodies
// that are not whole JSON are left out. An answer whose request is not in the text has no method.
func Traffic(log string) (traffic []record.Exchange) {
	if log = Uncolour(log); !dumpStart.MatchString(log) {
		return nil
	}
	log = logPrefix.ReplaceAllString(strings.ReplaceAll(log, "\r", ""), "")
	starts := append(dumpStart.FindAllStringSubmatchIndex(log, -1), []int{len(log)})
	waiting := map[string][]record.Exchange{}
	for i, start := range starts[:len(starts)-1] {
		dump := log[start[1]:starts[i+1][0]]
		switch head := dumpHead.FindStringSubmatch(dump); {
		case head == nil:
		case start[2] < 0 && dumpHost.MatchString(dump):
			key := requestKey("https://" + dumpHost.FindStringSubmatch(dump)[1] + head[2])
			waiting[key] = append(waiting[key], record.Exchange{Method: head[1], Request: bodyOf(dump)})
		case start[2] >= 0 && head[3] != "":
			var e record.Exchange
			address := log[start[2]:start[3]]
			if key := requestKey(address); len(waiting[key]) > 0 {
				e, waiting[key] = waiting[key][0], waiting[key][1:]
			}
			e.URL, e.Response = address, bodyOf(dump)
			e.Status, _ = strconv.Atoi(head[3]) // It has three digits.
			traffic = append(traffic, e)
		}
	}
	return slices.Clip(traffic)
}

func requestKey(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return u.Hostname() + u.Path
}

// bodyOf returns the JSON that follows a dump's headers, without the rest of the log.
func bodyOf(dump string) string {
	at := dumpBody.FindStringIndex(dump)
	if at == nil {
		return ""
	}
	text := dump[at[1]-1:]
	if strings.Contains(dump[:at[0]], "Transfer-Encoding: chunked") {
		text = chunkSize.ReplaceAllString(text, "")
	}
	var body json.RawMessage
	_ = json.NewDecoder(strings.NewReader(text)).Decode(&body) // A body that is cut short stays empty.
	return string(body)
}
