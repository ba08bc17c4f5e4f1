// Runs the OpenTelemetry Collector's own OTLP and syslog receivers, and prints what they decode as lines of OTLP JSON.
// The Collector's service and exporters are left out, since they would take minutes to compile.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/open-telemetry/opentelemetry-collector-contrib/receiver/syslogreceiver"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	metrics "go.opentelemetry.io/otel/metric/noop"
	traces "go.opentelemetry.io/otel/trace/noop"
	"go.uber.org/zap"
)

type host struct{}

func (host) GetExtensions() map[component.ID]component.Component { return nil }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// The argument is the `receivers` section of a Collector's configuration, as JSON.
func main() {
	var receivers map[component.ID]map[string]any
	check(json.Unmarshal([]byte(os.Args[1]), &receivers))
	factories := map[string]receiver.Factory{"otlp": otlpreceiver.NewFactory(), "syslog": syslogreceiver.NewFactory()}
	telemetry := component.TelemetrySettings{
		Logger:         zap.NewNop(),
		MeterProvider:  metrics.NewMeterProvider(),
		TracerProvider: traces.NewTracerProvider(),
		Resource:       pcommon.NewResource(),
	}

	for id, settings := range receivers {
		out := log.New(os.Stdout, id.String()+" ", 0)
		printer, err := consumer.NewLogs(func(_ context.Context, logs plog.Logs) error {
			text, err := (&plog.JSONMarshaler{}).MarshalLogs(logs)
			out.Print(string(text))
			return err
		})
		check(err)
		factory := factories[id.Type().String()]
		config := factory.CreateDefaultConfig()
		check(confmap.NewFromStringMap(settings).Unmarshal(config))
		started, err := factory.CreateLogs(context.Background(), receiver.Settings{ID: id, TelemetrySettings: telemetry}, config, printer)
		check(err)
		check(started.Start(context.Background(), host{}))
	}
	select {}
}
