package sandbox

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Programs read the clock through the vDSO, a small library that the kernel maps into each
// process. Writing to one process's vDSO gives it a private copy, as a debugger's breakpoint does.

// shiftedClock is clock_gettime for x86-64, with the nanoseconds at shiftAt added to
// CLOCK_MONOTONIC. It takes the place of the vDSO's ELF header, which is read only at start-up.
var shiftedClock = []byte{
	0xb8, 0xe4, 0, 0, 0, // mov eax, 228 (clock_gettime)
	0x0f, 0x05, // syscall
	0x83, 0xff, 0x01, // cmp edi, 1 (CLOCK_MONOTONIC)
	0x75, 0x1e, // jne to the ret
	0x48, 0x8b, 0x05, shiftAt - 19, 0, 0, 0, // mov rax, [shiftAt]
	0x48, 0x03, 0x46, 0x08, // add rax, [rsi+8]
	0x31, 0xd2, // xor edx, edx
	0xb9, 0x00, 0xca, 0x9a, 0x3b, // mov ecx, 1000000000
	0x48, 0xf7, 0xf1, // div rcx
	0x48, 0x01, 0x06, // add [rsi], rax
	0x48, 0x89, 0x56, 0x08, // mov [rsi+8], rdx
	0x31, 0xc0, // xor eax, eax
	0xc3, // ret
}

const shiftAt = 56

// clock is the monotonic clock of a process. It must be changed only while the process sleeps.
type clock struct {
	memory  *os.File
	vdso    int64
	skipped time.Duration
}

func openClock(pid int) (*clock, error) {
	entry, err := clockEntry()
	if err != nil {
		return nil, err
	}
	c := &clock{}
	if c.memory, c.vdso, err = openVDSO(strconv.Itoa(pid), os.O_RDWR); err != nil {
		return nil, err
	}
	const jumpSize = 5
	jump := binary.LittleEndian.AppendUint32([]byte{0xe9}, uint32(-(entry + jumpSize)))
	if _, err = c.memory.WriteAt(shiftedClock, c.vdso); err == nil {
		err = c.advance(0)
	}
	if err == nil {
		_, err = c.memory.WriteAt(jump, c.vdso+entry)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *clock) advance(by time.Duration) error {
	c.skipped += by
	_, err := c.memory.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(c.skipped)), c.vdso+shiftAt)
	return err
}

func (c *clock) close() {
	if c != nil {
		_ = c.memory.Close() // Each write has taken effect already.
	}
}

// clockEntry returns where clock_gettime lies in the vDSO. It reads our own, which is the same and which no stranger can change.
var clockEntry = sync.OnceValues(func() (int64, error) {
	if runtime.GOARCH != "amd64" {
		return 0, errors.ErrUnsupported
	}
	memory, start, err := openVDSO("self", os.O_RDONLY)
	if err != nil {
		return 0, err
	}
	defer memory.Close()
	library, err := elf.NewFile(io.NewSectionReader(memory, start, 1<<20))
	if err != nil {
		return 0, err
	}
	symbols, err := library.DynamicSymbols()
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__vdso_clock_gettime" && s.Value < 1<<20 })
	if i < 0 {
		return 0, errors.Join(errors.ErrUnsupported, err)
	}
	return int64(symbols[i].Value), nil
})

// openVDSO opens a process's memory, and finds the vDSO's address in it.
func openVDSO(process string, flag int) (memory *os.File, start int64, err error) {
	maps, err := os.ReadFile("/proc/" + process + "/maps")
	for line := range bytes.Lines(maps) {
		if fields := strings.Fields(string(line)); len(fields) == 6 && fields[5] == "[vdso]" {
			if _, err = fmt.Sscanf(fields[0], "%x-", &start); err == nil {
				memory, err = os.OpenFile("/proc/"+process+"/mem", flag, 0)
			}
			return memory, start, err
		}
	}
	return nil, 0, errors.Join(errors.ErrUnsupported, err)
}
