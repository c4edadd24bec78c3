package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
	"github.com/reprodesk/reprodesk/internal/version"
)

// These weights say how far each place in a thread is trusted to give the version that showed the bug.
const (
	inOwnField     = 100
	inListing      = 95
	inSharedField  = 90
	inCrash        = 85
	inInit         = 80
	inBareField    = 70
	inPin          = 65
	inUpgrade      = 60
	inTitleNumber  = 55
	inNamedProse   = 50
	inProse        = 35
	inConstraint   = 30
	inLaterComment = 10
)

var (
	upgrading = regexp.MustCompile(`(?i)\b(upgrad\w+|(bump|updat)\w+ (the |our |of the )?(\w+ )?providers?|` +
		`provider (version )?(bump|update)|(mov|switch|migrat|updat|bump|go|went)\w* (from|to) (\w+ ){0,2}\x60?v?\d+\.[\dx]|` +
		`(old|older|previous|new|newer) provider)`)
	// notUpgrading matches uses of "upgrade" that do not mean that an older provider created the state.
	notUpgrading = words(`(if|tried|try|cannot|can't|unable to|please) (\w+ )?upgrad\w+|in.place upgrade|` +
		`upgrad\w+ (the |a |our )?(cluster|database|instance|server|sku|tier|node\w*)`)
	pinLine   = regexp.MustCompile(`(#|//)?\s*version *= *"([^"]*)"(.*)`)
	anyNumber = regexp.MustCompile(number)
)

// versionSigns gathers what the thread says of the provider's versions.
type versionSigns struct {
	reported, older, engine tally
	good                    []string
	// origin is set when a version is said to have made the state.
	origin bool
}

func (r *reader) readVersions() {
	var signs versionSigns
	if r.Pulumi != nil {
		r.proseVersions(&signs)
		r.Pulumi.Version = cmp.Or(signs.newest(), r.Pulumi.Version)
		r.Pulumi.UpgradeFrom = signs.from(r.Pulumi.Version)
		r.Pulumi.Tried = slices.DeleteFunc(version.Sorted(append(signs.reported.keys, r.Pulumi.Version)), func(v string) bool {
			return v == "" || !version.Less(r.Pulumi.UpgradeFrom, v)
		})
		signs = versionSigns{}
	} else {
		r.fieldVersions(&signs)
		r.proseVersions(&signs)
	}
	r.pinnedVersions(&signs)
	r.EngineVersion = signs.engine.best()
	if r.ReportedVersion = signs.reported.best(); r.ReportedVersion != "" {
		r.Places["reported_version"] = signs.reported.place[r.ReportedVersion]
	}
	r.GoodVersions = slices.DeleteFunc(version.Sorted(signs.good), func(v string) bool {
		return v == r.ReportedVersion || strings.HasSuffix(v, "x")
	})
	r.readUpgrade(&signs)
}

func (r *reader) readUpgrade(signs *versionSigns) {
	from := signs.from(r.ReportedVersion)
	for _, s := range r.sentences {
		onlyInit := s.section != inSteps && strings.Contains(s.text, "-upgrade")
		if !s.own() || s.section == inReferences || s.section == inWorkaround || onlyInit {
			continue
		}
		if !upgrading.MatchString(s.text) || notUpgrading.MatchString(s.text) || r.onlyEngineVersions(s.text) {
			continue
		}
		if r.Upgrade == "" {
			r.Upgrade, r.Places["upgrade"] = UpgradeMentioned, s.place
		}
		if s.section == inSteps {
			r.Upgrade = UpgradeNeeded
		}
	}
	if r.Upgrade == "" && signs.older.weight[from] >= 2 {
		r.Upgrade, r.Places["upgrade"] = UpgradeMentioned, signs.older.place[from]
	}
	if from != "" && (signs.origin || r.Pulumi != nil) {
		r.Upgrade = UpgradeNeeded
	}
	if r.Upgrade != "" && from != "" {
		r.UpgradeFrom, r.Places["upgrade_from"] = from, signs.older.place[from]
	}
}

// onlyEngineVersions reports whether a sentence names versions, and all of them are the engine's.
func (r *reader) onlyEngineVersions(text string) bool {
	mentions := r.mentions(text)
	return len(mentions) > 0 && !slices.ContainsFunc(mentions, func(m mention) bool { return m.product != ofEngine })
}

// from returns the likeliest version that is older than the reported one.
func (s *versionSigns) from(reported string) string {
	for _, v := range s.older.ranked() {
		if reported == "" || version.Less(strings.Replace(v, ".x", ".999.0", 1), reported) {
			return v
		}
	}
	return ""
}

func (s *versionSigns) newest() string {
	if all := version.Sorted(s.reported.keys); len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

func (s *versionSigns) note(m mention, weight float64, at thread.Place) {
	age := map[standing]float64{origin: 4, source: 3, good: 1}[m.standing]
	if strings.HasSuffix(m.version, "x") {
		age /= 8
	}
	switch {
	case m.standing == fixed:
	case at.Post > 0 && m.standing != good && age > 0:
	case age > 0:
		s.older.raise(m.version, age, at)
		s.origin = s.origin || m.standing == origin
		if m.standing == good {
			s.good = append(s.good, m.version)
		}
		// "Created with X" names the reported version where no other is named.
		if m.standing == origin && age > 1 {
			s.reported.raise(m.version, inLaterComment, at)
		}
	case !strings.HasSuffix(m.version, "x"):
		s.reported.raise(m.version, weight, at)
		if at.Post <= 0 && weight < inInit {
			s.older.raise(m.version, 0.6, at)
		}
	}
}

func (r *reader) proseVersions(signs *versionSigns) {
	for _, s := range r.sentences {
		if s.section == inEngineVersion || s.section == inProviderVersion || s.section == inVersions || s.section == inReferences ||
			!s.own() && r.Pulumi != nil {
			continue
		}
		for _, m := range r.mentions(s.text) {
			weight := float64(inProse)
			// An older version that the steps apply with is the one that created the state.
			if s.section == inSteps && s.own() && m.standing != fixed && engineRun.MatchString(s.text) && !works.MatchString(s.text) &&
				signs.reported.weight[signs.reported.best()] >= inBareField && version.Less(m.version, signs.reported.best()) && m.whole {
				m.standing = origin
			}
			switch {
			case m.product == ofEngine && engineLike(m.version):
				signs.engine.raise(m.version, 0.5, s.place)
				continue
			case m.product == ofOther, m.product != ofProvider && (m.version == signs.engine.best() || !m.whole && m.standing == neutral ||
				!r.plausible(m, s, signs)):
				continue
			case !s.own():
				if weight = inLaterComment; m.standing != good && !r.byReporter(s.place.Post) {
					continue
				}
			case s.section == inTitle:
				weight = inTitleNumber
			case m.standing == target:
				weight = inUpgrade
			case m.product == ofProvider:
				weight = inNamedProse
			}
			signs.note(m, weight, s.place)
		}
	}
}

// belowOne are the official providers whose releases are numbered like the engine's old ones.
var belowOne = []string{"time", "tfe"}

// plausible reports whether a number with no product beside it can be the provider's version. It must be close to the version in the
// template's field or, without one, look like a provider's version.
func (r *reader) plausible(m mention, s sentence, signs *versionSigns) bool {
	if known := signs.reported.best(); known != "" && signs.reported.weight[known] >= inBareField {
		gap := version.Major(known) - version.Major(strings.Replace(m.version, ".x", ".0", 1))
		return gap >= 0 && gap <= 2 && (m.whole || upgrading.MatchString(s.text) || m.standing == good)
	}
	return m.whole && (!engineLike(m.version) || signs.engine.best() != "" || slices.Contains(belowOne, r.name) || r.Pulumi != nil) ||
		strings.Contains(strings.ToLower(s.text), "provider")
}

// pinnedVersions reads the provider's version constraint in the configuration. Comments beside it may give the other versions that the
// reporter switched between.
func (r *reader) pinnedVersions(signs *versionSigns) {
	opening := regexp.MustCompile(`(?:provider +"(?:[\w./-]+/)?` + regexp.QuoteMeta(r.name) + `"|\b` + regexp.QuoteMeta(r.name) +
		` *=) *\{((?:[^{}]|\{[^{}]*\})*)`)
	short := regexp.MustCompile(`(?m)^([ \t#/]*)` + regexp.QuoteMeta(r.name) + ` *= *("[=~> ]*\d[^{}\n]*)$`)
	var all []string
	var at thread.Place
	for _, s := range r.Snippets {
		if s.Role != Reproduction || r.name == "" {
			continue
		}
		text := short.ReplaceAllString(s.Text, "${1}"+r.name+" = { ${1}version = $2\n}")
		for _, block := range opening.FindAllStringSubmatch(text, 4) {
			for _, pin := range pinLine.FindAllStringSubmatch(block[1], 8) {
				for i, m := range anyNumber.FindAllStringSubmatch(pin[2]+pin[3], 4) {
					v, err := version.Parse(m[1])
					if err != nil || strings.HasPrefix(pin[2], "<") || strings.HasPrefix(pin[2], "!") {
						continue
					}
					if at = s.Place; !strings.ContainsAny(pin[2], "~>") {
						all = append(all, v)
					} else if i == 0 && pin[1] == "" {
						signs.reported.raise(v, inConstraint, at)
					}
				}
			}
		}
	}
	if all = version.Sorted(all); len(all) > 0 {
		signs.reported.raise(all[len(all)-1], inPin, at)
	}
	if len(all) > 1 {
		signs.older.raise(all[0], 2, at)
	}
}
