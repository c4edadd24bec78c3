package checkout

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// maxFile is several times the largest generated file of any provider.
const maxFile = 64 << 20

// ErrUnreadable is wrapped when a commit names a file that the repository lacks, or that is too large.
var ErrUnreadable = errors.New("cannot be read from the repository")

type file struct{ path, object string }

// files lists the regular files at or below the paths, or all of them.
// Links and submodules are left out.
func (r Repository) files(ctx context.Context, ref string, paths ...string) ([]file, error) {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}, paths...)...)
	var files []file
	for line := range strings.SplitSeq(string(out), "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && strings.HasPrefix(fields[0], "100") && fs.ValidPath(path) {
			files = append(files, file{path: path, object: fields[2]})
		}
	}
	return files, err
}

// Files returns the paths of the files below a folder, sorted. The folder "." is the whole repository.
func (r Repository) Files(ctx context.Context, ref, folder string) ([]string, error) {
	files, err := r.files(ctx, ref, folder)
	var paths []string
	for _, f := range files {
		paths = append(paths, f.path)
	}
	return paths, err
}

// ReadFile returns one file. The error wraps fs.ErrNotExist if there is no such file or ref.
func (r Repository) ReadFile(ctx context.Context, ref, path string) (content []byte, err error) {
	found := false
	err = r.Walk(ctx, ref, path, func(name string) bool { return name == path }, func(_ string, data []byte) error {
		content, found = data, true
		return nil
	})
	if err == nil && !found {
		err = fmt.Errorf("%s at %s: %w", path, ref, fs.ErrNotExist)
	}
	return content, err
}

// Walk visits each file below a folder that wanted accepts, with its content.
func (r Repository) Walk(ctx context.Context, ref, folder string, wanted func(string) bool, visit func(string, []byte) error) error {
	files, err := r.files(ctx, ref, folder)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(f file) bool { return !wanted(f.path) })
	var objects strings.Builder
	for _, f := range files {
		objects.WriteString(f.object + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(objects.String())
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { stop(); _ = cmd.Wait() }() // Any failure of git has shown as a file cut short.
	batch := bufio.NewReader(pipe)
	for _, f := range files {
		content, err := readObject(batch)
		if err != nil {
			return errors.Join(fmt.Errorf("%s %w", f.path, err), ctx.Err())
		}
		if err := visit(f.path, content); err != nil {
			return err
		}
	}
	return nil
}

// readObject reads a line with a size, that many bytes, and a newline.
func readObject(batch *bufio.Reader) ([]byte, error) {
	header, err := batch.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("is cut short: %w", err)
	}
	size, err := strconv.ParseUint(strings.TrimSpace(header), 10, 32)
	if err != nil {
		return nil, fmt.Errorf("%w: its object is missing", ErrUnreadable)
	}
	if size > maxFile {
		return nil, fmt.Errorf("%w: it is larger than %d MiB", ErrUnreadable, maxFile>>20)
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(batch, content); err != nil {
		return nil, fmt.Errorf("is cut short: %w", err)
	}
	return content[:size], nil
}

// Grep returns the paths of the files that hold text as a whole word. Patterns are
// git's pathspecs, such as "*_test.go". Vendored code is never searched.
func (r Repository) Grep(ctx context.Context, ref, text string, patterns ...string) ([]string, error) {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	args := []string{"grep", "--no-textconv", "--no-color", "-l", "-z", "-w", "-F", "-e", text, commit, "--", ":!vendor"}
	out, err := r.git(ctx, append(args, patterns...)...)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for name := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		paths = append(paths, strings.TrimPrefix(name, commit+":"))
	}
	return paths, err
}

// Changed returns those of the releases, given oldest first, in which a Go file that
// mentions the resource type differs from the release before. Tests do not count, and
// releases with no tag are passed over. A fix may also lie in shared code, so this is a hint.
func (r Repository) Changed(ctx context.Context, resourceType string, releases []string) ([]string, error) {
	tags, err := r.Tags(ctx)
	releases = slices.DeleteFunc(slices.Clone(releases), func(v string) bool {
		return !slices.ContainsFunc(tags, func(t Tag) bool { return t.Version == v })
	})
	if err != nil || len(releases) < 2 {
		return nil, err
	}
	// Files are renamed now and then, so both ends of the range are searched.
	var paths []string
	for _, v := range []string{releases[0], releases[len(releases)-1]} {
		found, err := r.Grep(ctx, v, resourceType, "*.go", ":!*_test.go")
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	var changed []string
	var before []file
	for i := 0; i < len(releases) && len(paths) > 0; i++ {
		files, err := r.files(ctx, releases[i], paths...)
		if err != nil {
			return nil, err
		}
		if i > 0 && !slices.Equal(files, before) {
			changed = append(changed, releases[i])
		}
		before = files
	}
	return changed, nil
}
