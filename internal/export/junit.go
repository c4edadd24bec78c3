package export

import (
	"encoding/xml"
	"fmt"
	"time"
)

// Case is one line of a JUnit report.
type Case struct {
	Name, Message, Output string
	Failed, Skipped       bool
	Duration              time.Duration
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

// JUnit returns a report of one suite, in the XML that CI services read.
func JUnit(name string, cases []Case) ([]byte, error) {
	suite := junitSuite{Name: name, Tests: len(cases)}
	for _, c := range cases {
		out := junitCase{Name: c.Name, Class: name, Time: fmt.Sprintf("%.3f", c.Duration.Seconds())}
		switch {
		case c.Failed:
			suite.Failures++
			out.Failure = &junitMessage{c.Message, c.Output}
		case c.Skipped:
			suite.Skipped++
			out.Skipped = &junitMessage{Message: c.Message}
		default:
			out.Output = c.Message
		}
		suite.Cases = append(suite.Cases, out)
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return append(append([]byte(xml.Header), data...), '\n'), err
}
