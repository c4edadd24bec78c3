package lab

import (
	"errors"
	"fmt"

	"github.com/reprodesk/reprodesk/internal/runner"
	"github.com/reprodesk/reprodesk/internal/toolchain"
)

// ErrBadInput marks an error that trying again will not cure. Any other error
// is a failure of our own machinery, and says nothing about the bug.
var ErrBadInput = errors.New("bad input")

type inputError struct{ error }

func (e inputError) Unwrap() []error { return []error{e.error, ErrBadInput} }

// BadInput is fmt.Errorf for an error that wraps ErrBadInput.
func BadInput(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

func asInput(err error) error {
	if errors.Is(err, toolchain.ErrUnknownProvider) {
		return inputError{err}
	}
	return err
}

// Unusable reports whether an error says that a version cannot be had or loaded, and so will not go away.
func Unusable(err error) bool {
	return errors.Is(err, toolchain.ErrNoBuild) || errors.Is(err, runner.ErrNoSchema)
}
