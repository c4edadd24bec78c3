package report

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reprodesk/reprodesk/internal/thread"
)

const maxFiles = 50

var (
	// listed is a line of `ls -l`.
	listed = regexp.MustCompile(`^\s*([-dl])[-rwxsStT]{9}[.@+]? .*(?:\d\d:\d\d|\d +\d{4}) +(\S+)(?: -> (\S+))?$`)
	// branch is a line of `tree`.
	branch      = regexp.MustCompile("^((?:[│| ] {2,3})*)[├└|`+][─-]{1,2} +([\\w.@/-]+)(?: -> (\\S+))?(?: |$)")
	linkInProse = regexp.MustCompile("`([\\w./-]+)` is an? (?:sym(?:bolic )?|soft )link(?: (?:to|pointing (?:to|at)) `([\\w./-]+)`)?")
	emptyFolder = words(`empty (source )?(dir|directory|folder)|(dir|directory|folder)\W? (\S+ )?(is empty|has no files)|` +
		`exists and (is empty|has nothing in it)`)
	// command is a shell command that makes a file, a folder or a link.
	command = regexp.MustCompile("(?:^ *|[`$;&] *|\\d\\. +)(?:mkdir(?: -p)? +([\\w./ -]+)|touch +([\\w./ -]+)|" +
		"ln -s\\w* +([\\w./-]+) +([\\w./-]+)|echo +[\"']?([^\"'>|`]*?)[\"']? *> *([\\w./-]+))")
)

func (r *reader) readFiles() {
	var folders []string
	var told []File
	for i := 0; i < len(r.lines) && r.within(len(r.Files), maxFiles, "files"); i++ {
		l := r.lines[i]
		if l.use != unused || l.place.Post > 0 || l.blank() || len(l.text) > 300 {
			continue
		}
		if m := listed.FindStringSubmatch(l.text); m != nil {
			if r.take(i, i+1, output); strings.Trim(m[2], "./") != "" {
				r.Files = append(r.Files, File{Name: m[2], Folder: m[1] == "d", Target: m[3], Listed: true, Place: l.place})
			}
		} else if m := branch.FindStringSubmatch(l.text); m != nil {
			r.take(i, i+1, output)
			folders = append(folders[:min(len(folders), len([]rune(m[1]))/3)], strings.TrimSuffix(m[2], "/"))
			r.addBranch(File{Name: strings.Join(folders, "/"), Folder: strings.HasSuffix(m[2], "/"), Target: m[3], Listed: true, Place: l.place})
		} else if m := fileLabel.FindStringSubmatch(l.text); m != nil && !strings.HasSuffix(m[1], ".tf") &&
			(l.fence > 0 || strings.ContainsAny(l.text, ":`*")) {
			r.readContent(m[1], i)
		} else {
			r.readCommands(l)
			if emptyFolder.MatchString(l.text) && l.section != inExpected {
				told = append(told, File{Name: ".", Folder: true, Listed: true, Place: l.place})
			}
			if m := linkInProse.FindStringSubmatch(l.text); m != nil {
				told = append(told, File{Name: m[1], Target: cmp.Or(m[2], "/"+path.Base(m[1])), Place: l.place})
			}
		}
	}
	if emptyFolder.MatchString(r.thread.Title[:min(len(r.thread.Title), maxSentenceBytes)]) {
		told = append(told, File{Name: ".", Folder: true, Listed: true, Place: thread.Place{Post: thread.InTitle, Line: 1}})
	}
	// Files that are only mentioned in prose are used if no listing or link was found, since those are more exact.
	if !slices.ContainsFunc(r.Files, func(f File) bool { return f.Target != "" || f.Listed }) {
		r.Files = append(r.Files, told[:min(len(told), maxFiles)]...)
	}
}

// addBranch adds an entry of a tree listing. If it lies inside the previous entry, that one is marked as a folder.
func (r *reader) addBranch(f File) {
	if n := len(r.Files); n > 0 && strings.HasPrefix(f.Name, r.Files[n-1].Name+"/") {
		r.Files[n-1].Folder = true
	}
	r.Files = append(r.Files, f)
}

// readContent takes the fenced lines under a file's name, up to the next name.
func (r *reader) readContent(name string, label int) {
	from := label + 1
	for from < min(len(r.lines), label+4) && r.lines[from].blank() {
		from++
	}
	if from == len(r.lines) || r.lines[from].fence == 0 || r.lines[from].use != unused {
		return
	}
	end := from
	for end < len(r.lines) && r.lines[end].fence == r.lines[from].fence && r.lines[end].use == unused &&
		!fileLabel.MatchString(r.lines[end].text) {
		end++
	}
	if content := r.take(from, end, code); content != "" && r.within(len(content), maxPastedBytes, "bytes of a file") {
		r.Files = append(r.Files, File{Name: name, Content: content + "\n", Place: r.lines[label].place})
	}
}

func (r *reader) readCommands(l line) {
	for _, m := range command.FindAllStringSubmatch(l.text, 8) {
		for _, name := range strings.Fields(m[1] + " " + m[2]) {
			r.Files = append(r.Files, File{Name: name, Folder: m[1] != "", Place: l.place})
		}
		if m[3] != "" {
			r.Files = append(r.Files, File{Name: m[4], Target: m[3], Place: l.place})
		}
		if m[6] != "" {
			r.Files = append(r.Files, File{Name: m[6], Content: m[5] + "\n", Place: l.place})
		}
	}
}
