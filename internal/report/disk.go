package report

import (
	"regexp"
	"slices"
	"strings"
)

// Disk is what a report says of the files that a provider writes. Modes have four octal digits.
type Disk struct {
	// WantedModes are those that the configuration or the expected behaviour names, and SeenModes the others.
	WantedModes []string `json:"wanted_modes,omitempty"`
	SeenModes   []string `json:"seen_modes,omitempty"`
	// OfFolder is set where the modes are a folder's.
	OfFolder bool `json:"of_folder,omitempty"`
	// Wanted and Unwanted are names that should be in an archive, and that should not.
	Wanted   []string `json:"wanted,omitempty"`
	Unwanted []string `json:"unwanted,omitempty"`
}

// Stated reports whether the report says what is wrong with a file.
func (d Disk) Stated() bool { return len(d.SeenModes)+len(d.Wanted)+len(d.Unwanted) > 0 }

var (
	aboutModes = words(`modes?|permissions?|chmod|umask|stat`)
	// fileMode matches a mode in octal, or as `ls -l` prints it.
	fileMode   = regexp.MustCompile(`(?:^|[^\w.-])(?:([0-7]?[4-7][0-7]{2})(?:$|[^\w.]|\.$|\. )|[-d]((?:[r-][w-][x-]){3}))`)
	aFolder    = regexp.MustCompile(`(?i)director(y|ies)|folder`)
	anArchive  = words(`zip|archive`)
	fileName   = regexp.MustCompile("`([\\w.][\\w./-]*)`|\\s([\\w./-]*\\w\\.[a-z]{1,4}|[\\w./-]*\\w/)(?:[\\s.,]|$)")
	turn       = regexp.MustCompile(`[,;]| (but|while|whereas|although|though|and (not|no)) `)
	absence    = words(`missing|absent|left out|exclud(ed|es?)|omit(ted|s)?|skip(ped|s)?|drop(ped|s)?|lacks?|without|ignored`)
	denial     = regexp.MustCompile(`(?i)\b(no|not|never|neither)\b|n't`)
	persisting = words(`still|anyway|nevertheless|ends? up`)
)

func (r *reader) readDisk() {
	if IsCloud(r.Provider) {
		return
	}
	story := r.story()
	if aboutModes.MatchString(story) || strings.Contains(r.config(), "_permission") || strings.Contains(r.config(), "_mode") {
		r.readModes()
	}
	for _, s := range r.sentences {
		if (s.tells() || s.own() && s.section == inExpected) && anArchive.MatchString(story) {
			r.readEntries(s)
		}
	}
}

func (r *reader) readModes() {
	r.Disk.WantedModes, r.Disk.OfFolder = modesIn(r.config()), aFolder.MatchString(r.sentences[0].text)
	for _, want := range []section{inExpected, inActual, inOutput} {
		for _, l := range r.lines {
			if l.place.Post > 0 || l.section != want || len(r.Disk.WantedModes)+len(r.Disk.SeenModes) > maxPasted {
				continue
			}
			for _, mode := range modesIn(l.text[:min(len(l.text), maxSentenceBytes)]) {
				if want == inExpected && !denial.MatchString(l.text) {
					r.Disk.WantedModes = appendNew(r.Disk.WantedModes, mode)
				} else if !slices.Contains(r.Disk.WantedModes, mode) {
					r.Disk.SeenModes = appendNew(r.Disk.SeenModes, mode)
				}
			}
		}
	}
}

func modesIn(text string) (modes []string) {
	for _, m := range fileMode.FindAllStringSubmatch(text, maxPasted) {
		digits := []byte("0000")
		copy(digits[4-len(m[1]):], m[1])
		for i, letter := range m[2] {
			if letter != '-' {
				digits[1+i/3] += 4 >> (i % 3)
			}
		}
		modes = appendNew(modes, string(digits))
	}
	return modes
}

// readEntries takes from each clause the names that it says are missing from an archive, or are in it and should not be.
// That an archive has a file is no complaint by itself.
func (r *reader) readEntries(s sentence) {
	from := 0
	for _, end := range append(turn.FindAllStringIndex(s.text, 8), []int{len(s.text)}) {
		clause := s.text[from:end[0]]
		from = end[0]
		absent, denied := absence.MatchString(fileName.ReplaceAllString(clause, " ")), denial.MatchString(clause)
		list := &r.Disk.Unwanted
		switch out := absent != denied; {
		case s.section == inExpected && !out, s.section != inExpected && out:
			list = &r.Disk.Wanted
		case s.section != inExpected && !denied && !persisting.MatchString(clause):
			continue
		}
		for _, m := range fileName.FindAllStringSubmatch(clause, 8) {
			name := strings.TrimPrefix(m[1]+m[2], "./")
			listed := slices.ContainsFunc(r.Files, func(f File) bool { return strings.HasSuffix("/"+f.Name, "/"+strings.TrimSuffix(name, "/")) })
			if (listed || strings.ContainsAny(name, "./")) && !strings.HasSuffix(name, ".zip") && !strings.Contains(name, r.name+"_") &&
				len(*list) < maxPasted {
				*list = appendNew(*list, name)
			}
		}
	}
}
