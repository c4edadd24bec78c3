package fix_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reprodesk/reprodesk/internal/claim"
	"github.com/reprodesk/reprodesk/internal/fix"
	"github.com/reprodesk/reprodesk/internal/record"
	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/verdict"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// known reads words such as "bad:1.0.0" and "fixed:1.1.0:user", in order of time.
func known(words string) fix.Input {
	in := fix.Input{Provider: "acme/widget", Published: map[string]time.Time{}}
	kinds := map[string]verdict.Kind{"bad": verdict.Affected, "good": verdict.NotAffected, "skip": verdict.Untestable}
	for n, word := range strings.Fields(words) {
		parts := append(strings.Split(word, ":"), "")
		what, v, mark, at := parts[0], parts[1], parts[2], time.Unix(int64(n+1), 0)
		switch kind, isCell := kinds[what]; {
		case isCell:
			c := verdict.Cell{Version: v, Verdict: verdict.Verdict{Kind: kind, Evidence: record.Local}, Measured: mark != "inferred",
				Flaky: mark == "flaky"}
			switch mark {
			case "simulated", "live":
				c.Evidence = record.Evidence(mark)
			case "crash":
				c.Instead = scenario.Crash
			case "dated":
				in.Published[v] = at
			}
			in.Strip = append(in.Strip, c)
		case what == "release":
			in.Releases = append(in.Releases, v)
		case what == "reported":
			in.Reported = v
		default:
			c := claim.Claim{Kind: claim.Kind(what), Version: v, Role: claim.Maintainer, At: at, PullRequest: 7}
			if mark == "user" {
				c.Role = claim.User
			} else {
				c.Product = mark
			}
			in.Claims = append(in.Claims, c)
		}
	}
	return in
}

func TestDerive(t *testing.T) {
	for _, row := range []struct {
		known    string
		status   fix.Status
		ready    bool
		sentence string
	}{
		{"reported:1.0.0", fix.Unknown, false, "No run has shown this bug, and nobody has named a fix."},
		{"good:1.0.0 good:1.1.0", fix.Unknown, false, ""},
		{"good:0.9.0 bad:1.0.0 skip:1.1.0", fix.Affected, false, "1.0.0, the newest version that could be tested, is affected."},
		{"bad:1.0.0 good:local good:1.1.0:inferred", fix.Affected, false, ""},
		{"bad:1.0.0 fixed:0.9.0:terraform", fix.Affected, false, ""},
		{"bad:1.0.0 pending:", fix.Pending, false, "A fix is proposed in pull request #7, and not released yet."},
		{"bad:1.0.0 pending:1.1.0", fix.Pending, false, "A fix is planned for 1.1.0, which is not released yet."},
		{"bad:1.0.0 good:2.0.0-rc1", fix.Pending, false, "Gone in the pre-release 2.0.0-rc1, and in no release yet."},
		{"bad:1.0.0 pending:1.1.0 release:1.1.0", fix.Claimed, false, "Said to be fixed in 1.1.0. No run has confirmed it."},
		{"fixed:1.1.0 affected:1.2.0:user", fix.Claimed, false,
			"Said to be fixed in 1.1.0. No run has confirmed it. Somebody reports it on 1.2.0 all the same."},
		{"bad:1.0.0 fixed:1.1.0 bad:1.2.0", fix.Contradicted, false, "Said to be fixed in 1.1.0, but 1.2.0 is still affected."},
		{"fixed:1.1.0 bad:1.1.0 good:1.2.0", fix.Contradicted, false,
			"Said to be fixed in 1.1.0, but 1.1.0 is still affected. It is gone in 1.2.0."},
		{"fixed:1.1.0 bad:1.1.0 good:1.2.0 fixed:1.2.0", fix.Verified, true, "Fixed in 1.2.0."},
		{"bad:1.9.0 good:1.10.0", fix.Verified, true, "Fixed in 1.10.0."},
		{"bad:1.9.0 release:1.9.1 good:1.10.0", fix.Verified, true, "Fixed after 1.9.0, by 1.10.0."},
		{"bad:1.9.0 release:1.10.0 good:2.0.0", fix.Verified, true, "Fixed after 1.9.0, by 2.0.0."},
		{"bad:3.42.0 fixed:3.45.0 good:3.51.0", fix.Verified, true, "Fixed after 3.42.0, by 3.51.0."},
		{"bad:1.0.0 good:1.0.1 fixed:1.2.0", fix.Verified, true, "Fixed in 1.0.1. That is before 1.2.0, which is said to fix it."},
		{"bad:1.0.0 good:1.1.0:crash", fix.Verified, false, "Fixed in 1.1.0. 1.1.0 shows another symptom in its place: crash."},
		{"bad:2.0.0-rc1 good:2.0.0", fix.Verified, true, "Fixed in 2.0.0."},
		{"bad:1.0.0 good:1.1.0 bad:2.0.0-rc1", fix.Verified, true, "Fixed in 1.1.0. The pre-release 2.0.0-rc1 is affected."},
		{"bad:1.0.0:simulated good:1.1.0:simulated", fix.Verified, false, "Gone (simulated) in 1.1.0."},
		{"bad:1.0.0:simulated good:1.2.0:simulated fixed:1.1.0:user", fix.Verified, true, ""},
		{"bad:1.0.0:simulated good:1.2.0:simulated fixed:1.3.0:user", fix.Verified, false, ""},
		{"bad:1.0.0:simulated good:1.2.0:simulated works:1.3.0", fix.Verified, true, ""},
		{"bad:1.0.0:live good:1.1.0:simulated", fix.Affected, false, ""},
		{"bad:1.0.0:simulated good:1.1.0:simulated bad:1.1.0:live", fix.Affected, false, ""},
		{"bad:1.0.0:live good:1.1.0:live", fix.Verified, true, "Fixed in 1.1.0 (on a real account)."},
		{"bad:1.0.0 skip:1.1.0:flaky good:1.2.0", fix.Unknown, false, "The reproduction is flaky, so no fix status is drawn from it."},
		{"bad:1.0.0 fixed:1.1.0 good:1.1.0 bad:1.4.0", fix.Regressed, false, "Fixed in 1.1.0, and broken again after 1.1.0, by 1.4.0."},
		{"bad:1.0.0 fixed:1.1.0 good:1.1.0 bad:1.2.0 good:1.3.0", fix.Verified, true, "Fixed in 1.3.0."},
		{"bad:1.0.0:dated good:1.0.1:dated bad:2.0.0:dated", fix.Regressed, false, ""},
		{"bad:1.0.0:dated bad:2.0.0:dated good:1.0.1:dated fixed:1.0.1", fix.Affected, false,
			"2.0.0, the newest version that could be tested, is affected. Only an older line has the fix, in 1.0.1."},
		{"bad:1.0.0 bad:2.0.0 good:2.1.0 good:1.0.1 fixed:1.0.1 fixed:2.1.0", fix.Verified, true, "Fixed in 2.1.0."},
	} {
		t.Run(row.known, func(t *testing.T) {
			s := fix.Derive(known(row.known))
			require.Equal(t, row.status, s.Status, s.Sentence)
			require.Equal(t, row.ready, s.ReadyToClose)
			if row.sentence != "" {
				require.Equal(t, row.sentence, s.Sentence)
			}
		})
	}
}

func TestIn(t *testing.T) {
	// Each answer reads version=reply/basis.
	for words, answers := range map[string]string{
		"good:1.0.0 good:1.2.0 bad:1.4.0 bad:1.6.0 good:1.9.0": "0.9=unknown/ 1.0=fixed/measured 1.1=fixed/inferred 1.3=unknown/ " +
			"v1.4=affected/measured 1.5=affected/inferred 1.7=unknown/ 1.10=fixed/inferred 2.0=unknown/ soon=unknown/",
		"bad:1.0.0 fixed:1.2.0 good:1.4.0":                         "1.1=affected/claimed 1.2=fixed/claimed 2.0=fixed/claimed",
		"bad:1.0.0 good:1.2.0 fixed:1.4.0":                         "1.1=unknown/ 1.3=fixed/inferred",
		"bad:1.0.0 fixed:1.1.0 bad:1.2.0":                          "1.1=affected/inferred 1.3=unknown/",
		"bad:1.0.0 fixed:1.1.0 good:1.1.0 bad:1.3.0":               "1.1=fixed/measured 1.2=unknown/",
		"bad:1.0.0 skip:1.1.0:flaky good:1.2.0":                    "1.0=affected/measured 1.2=unknown/",
		"bad:1.0.0 good:1.1.0 good:2.5.0":                          "1.2=fixed/inferred 2.0=unknown/",
		"reported:1.0.0 good:1.0.0:simulated good:1.1.0:simulated": "1.0=affected/claimed 1.1=unknown/",
		"reported:1.2.0 fixed:1.5.0": "1.1=unknown/ 1.2=affected/claimed 1.4=affected/claimed " +
			"1.5.0-rc1=affected/claimed 1.5=fixed/claimed 3.0=fixed/claimed",
		"reported:1.2.0 affected:1.4.0:user":                         "1.3=affected/claimed 1.5=unknown/",
		"reported:1.2.0 introduced:1.1.0":                            "1.0=fixed/claimed 1.1=affected/claimed",
		"works:1.0.0:user reported:1.2.0 works:1.4.0:user":           "1.0=fixed/claimed 1.1=unknown/ 1.3=unknown/ 1.5=fixed/claimed",
		"reported:1.2.0 fixed:1.3.0 affected:1.4.0:user":             "1.3=unknown/ 1.4=unknown/ 1.5=unknown/",
		"reported:1.2.0 fixed:1.3.0:terraform":                       "1.3=unknown/",
		"reported:1.2.0 affected:2.0.0:user fixed:2.1.0 fixed:1.2.1": "1.2.1=fixed/claimed 2.0.1=affected/claimed 2.1=fixed/claimed",
		"reported:1.2.0 fixed:1.2.1 fixed:2.1.0":                     "1.2.1=unknown/",
	} {
		for want := range strings.FieldsSeq(answers) {
			v, _, _ := strings.Cut(want, "=")
			a := fix.In(known(words), v)
			require.Equal(t, want, fmt.Sprintf("%s=%s/%s", v, a.Answer, a.Basis), "%s\n%s", words, a.Sentence)
		}
	}
}

func TestSentencesToPaste(t *testing.T) {
	in := known("good:1.0.0 bad:1.1.0 good:1.1.1")
	for v, want := range map[string]string{
		"1.0.0": "acme/widget 1.0.0 does not have this bug: the reproduction was run on it. It was introduced in 1.1.0.",
		"1.1.0": "acme/widget 1.1.0 has this bug: the reproduction was run on it. Fixed in 1.1.1.",
		"1.2.0": "acme/widget 1.2.0 does not have this bug: inferred from a run on 1.1.1. It was fixed in 1.1.1.",
	} {
		require.Equal(t, want, fix.In(in, v).Sentence)
		require.Equal(t, v == "1.0.0", fix.In(in, v).BeforeBug)
	}
}

func TestNoClaimOutweighsARun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var words []string
		for minor := range 8 {
			for _, choices := range [][]string{{"bad", "good", "skip", "release"},
				{"release", "release", "fixed", "pending", "affected", "works", "introduced"}} {
				words = append(words, fmt.Sprintf("%s:%d.%d.0", rapid.SampledFrom(choices).Draw(t, "word"), 1+minor/5, minor))
			}
		}
		in := known(strings.Join(words, " "))
		s, reproduced := fix.Derive(in), len(in.Strip.Measured(verdict.Affected)) > 0
		var newest verdict.Kind
		for _, c := range in.Strip {
			a := fix.In(in, c.Version)
			if c.Kind != verdict.Untestable && reproduced {
				newest = c.Kind
				require.Equal(t, fix.ByMeasurement, a.Basis)
				require.Equal(t, c.Kind == verdict.Affected, a.Answer == fix.IsAffected)
			}
			require.Equal(t, a.Answer == fix.IsUnknown, a.Basis == "")
		}
		require.Equal(t, s.Status == fix.Verified, s.ReadyToClose)
		if s.Status == fix.Verified {
			require.Equal(t, verdict.NotAffected, newest)
		}
		if s.Status == fix.Regressed {
			require.Equal(t, verdict.Affected, newest)
		}
	})
}

func TestRelease(t *testing.T) {
	for words, effects := range map[string]string{
		"good:1.0.0 bad:1.1.0 bad:1.2.0 good:1.3.0 good:1.4.0 bad:1.5.0": "1.0.0= 1.1.0=introduced 1.2.0= 1.3.0=fixed 1.4.0= " +
			"1.5.0=broke_again 1.6.0=",
		"bad:1.0.0 fixed:1.1.0 bad:1.1.0 bad:1.2.0":            "1.0.0= 1.1.0=still_fails 1.2.0=still_fails",
		"bad:1.0.0 fixed:1.1.0 good:1.1.0 bad:1.2.0 bad:1.3.0": "1.1.0=fixed 1.2.0=broke_again 1.3.0=",
		"bad:1.0.0 fixed:1.1.0 bad:1.2.0":                      "1.1.0=",
		"reported:1.0.0 fixed:1.1.0":                           "1.0.0= 1.1.0=claimed 1.2.0=",
		"bad:1.0.0:dated bad:2.0.0:dated good:1.0.1:dated":     "1.0.1=fixed 2.0.0=",
		"bad:1.0.0 skip:1.1.0:flaky good:1.2.0":                "1.2.0=",
	} {
		for want := range strings.FieldsSeq(effects) {
			v, _, _ := strings.Cut(want, "=")
			effect, _ := fix.Know(known(words)).Release(v)
			require.Equal(t, want, v+"="+string(effect), words)
		}
	}
}
