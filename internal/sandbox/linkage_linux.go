package sandbox

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// linkage is what an ELF file asks of the loader.
type linkage struct {
	machine elf.Machine
	shared  bool
	loader  string
	needed  []string
	folders []string
}

// maxTable bounds the entries read from a table whose size a stranger chose.
const maxTable = 256

func readLinkage(name string) (linkage, error) {
	// The name may be a stranger's choice, and opening a pipe or a device could block.
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return linkage{}, errors.Join(fmt.Errorf("%s is no regular file", name), err)
	}
	file, err := os.Open(name)
	if err != nil {
		return linkage{}, err
	}
	defer file.Close()
	l, err := parseLinkage(file)
	if err != nil {
		return l, fmt.Errorf("%s is no 64-bit Linux program: %w", name, err)
	}
	for i, folder := range l.folders {
		l.folders[i] = strings.ReplaceAll(folder, "$ORIGIN", filepath.Dir(name))
	}
	return l, nil
}

// parseLinkage reads the segments, as the loader does. Package debug/elf goes by
// the sections, which are broken in some patched builds, conda-forge's OpenTofu among them.
func parseLinkage(file io.ReaderAt) (linkage, error) {
	var header elf.Header64
	if err := readAt(file, 0, &header); err != nil {
		return linkage{}, err
	}
	if !bytes.HasPrefix(header.Ident[:], []byte(elf.ELFMAG+"\x02\x01")) {
		return linkage{}, errors.New("it has no little-endian ELF64 header")
	}
	segments := make([]elf.Prog64, min(header.Phnum, maxTable))
	if err := readAt(file, header.Phoff, segments); err != nil {
		return linkage{}, err
	}
	l := linkage{machine: elf.Machine(header.Machine), shared: elf.Type(header.Type) == elf.ET_DYN}
	var dynamic []elf.Dyn64
	for _, segment := range segments {
		if segment.Type == uint32(elf.PT_INTERP) {
			l.loader = stringAt(file, segment.Off)
		}
		if segment.Type == uint32(elf.PT_DYNAMIC) {
			dynamic = make([]elf.Dyn64, min(segment.Filesz/16, maxTable))
			if err := readAt(file, segment.Off, dynamic); err != nil {
				return linkage{}, err
			}
		}
	}
	names := stringTable(segments, dynamic)
	for _, entry := range dynamic {
		switch entry.Tag {
		case int64(elf.DT_NULL):
			return l, nil
		case int64(elf.DT_NEEDED):
			l.needed = append(l.needed, stringAt(file, names+entry.Val))
		case int64(elf.DT_RPATH), int64(elf.DT_RUNPATH):
			l.folders = append(l.folders, filepath.SplitList(stringAt(file, names+entry.Val))...)
		}
	}
	return l, nil
}

// stringTable returns the file offset of the names, which the file gives as an address.
func stringTable(segments []elf.Prog64, dynamic []elf.Dyn64) uint64 {
	for _, entry := range dynamic {
		for _, s := range segments {
			if entry.Tag == int64(elf.DT_STRTAB) && s.Type == uint32(elf.PT_LOAD) && entry.Val >= s.Vaddr && entry.Val-s.Vaddr < s.Filesz {
				return entry.Val - s.Vaddr + s.Off
			}
		}
	}
	return 0
}

func section(file io.ReaderAt, offset uint64, size int) io.Reader {
	return io.NewSectionReader(file, int64(offset&math.MaxInt64), int64(size))
}

func readAt(file io.ReaderAt, offset uint64, into any) error {
	return binary.Read(section(file, offset, binary.Size(into)), binary.LittleEndian, into)
}

func stringAt(file io.ReaderAt, offset uint64) string {
	// After a read error the name is incomplete, and the library is then reported as missing.
	text, _ := io.ReadAll(section(file, offset, 4096))
	name, _, _ := bytes.Cut(text, []byte{0})
	return string(name)
}
