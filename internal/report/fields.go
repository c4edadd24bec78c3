package report

import (
	"strings"

	"github.com/reprodesk/reprodesk/internal/scenario"
	"github.com/reprodesk/reprodesk/internal/version"
)

// fieldVersions reads the template's version fields and the engine's own output.
func (r *reader) fieldVersions(signs *versionSigns) {
	fields := 0
	for _, l := range r.lines {
		if len(l.text) > maxSentenceBytes || l.use == heading || !strings.Contains(l.text, ".") {
			continue
		}
		if l.place.Post > 0 {
			if m := installed.FindStringSubmatch(l.text); m != nil && scenario.ProviderName(m[1]) == r.name && r.byReporter(l.place.Post) {
				signs.reported.raise(m[2], inNamedProse, l.place)
			}
			continue
		}
		if strings.Contains(l.text, r.name) && r.printedVersion(signs, l) {
			continue
		}
		inField := l.section == inProviderVersion || l.section == inVersions || l.section == inEngineVersion
		if inField && l.use != code && fields < maxSentences && !boilerplate.MatchString(l.text) && !strings.HasPrefix(l.text, "is ") {
			fields++
			for _, m := range r.mentions(typography.Replace(l.text)) {
				r.fieldVersion(signs, m, l)
			}
		} else if rest, ok := strings.CutPrefix(l.text, "Terraform v"); ok {
			if v, err := version.Parse(rest); err == nil {
				signs.engine.raise(v, 1, l.place)
			}
		}
	}
}

func (r *reader) printedVersion(signs *versionSigns, l line) bool {
	found := false
	for _, m := range installed.FindAllStringSubmatch(l.text, 20) {
		if m[1] == r.name || strings.HasSuffix(m[1], "/"+r.name) {
			// If the report lists two versions of the provider, the newer one is from after the upgrade.
			weight := float64(inInit)
			if strings.HasPrefix(m[0], "provider") {
				weight = inListing
			}
			if best := signs.reported.best(); signs.reported.weight[best] >= weight && signs.reported.weight[best] < weight+1 &&
				version.Less(best, m[2]) {
				weight = signs.reported.weight[best] + 0.01
				signs.older.raise(best, 2, l.place)
			}
			signs.reported.raise(m[2], weight, l.place)
			found = true
		}
	}
	if m := binaryName.FindStringSubmatch(l.text); m != nil && m[1] == r.name && m[2] != "" {
		signs.reported.raise(m[2], inCrash, l.place)
		found = true
	}
	return found
}

func (r *reader) fieldVersion(signs *versionSigns, m mention, l line) {
	engineKnown := signs.engine.best() != "" && signs.engine.best() != m.version
	switch {
	case m.product == ofOther, m.product != ofProvider && installed.MatchString(l.text) && m.product != ofEngine:
	case m.product == ofEngine && (l.section != inProviderVersion || engineLike(m.version)),
		m.product == unnamed && l.section != inProviderVersion && engineLike(m.version) && (!engineKnown || l.section == inEngineVersion),
		m.product == unnamed && l.section == inEngineVersion && version.Major(m.version) == 0 && !engineKnown:
		if m.standing != source {
			signs.engine.raise(m.version, 2, l.place)
		}
	case l.section == inProviderVersion:
		signs.note(m, inOwnField, l.place)
	case m.product == ofProvider:
		signs.note(m, inSharedField, l.place)
	default:
		signs.note(m, inBareField, l.place)
	}
}
