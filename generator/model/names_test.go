package model

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestNamesThatSQLServerTakesForOne(t *testing.T) {
	const (
		source  = "[source.'%s']\ndelivery = 'full'\nkey = 'A'\ncolumns = [{ name = 'A', type = 'int' }, { name = 'B', type = 'int' }]\n"
		columns = "[source.S]\ndelivery = 'full'\nkey = []\ncolumns = [{ name = '%s', type = 'int' }, { name = '%s', type = 'int' }]"
		hubKey  = "[hub.H]\nkey = ['%s', '%s']\nsources = [{ source = 'S', key = ['A', 'B'] }]"
	)
	for pair, areOne := range map[[2]string]bool{
		{"Masse", "Maße"}: true, {"MASSE", "Maße"}: true, {"No", "Ｎｏ"}: true, {"m2", "m²"}: true, {"Caf\u00E9", "Cafe\u0301"}: true,
		{"Aero", "Æro"}: true, {"oeuf", "œuf"}: true, {"かな", "カナ"}: true, {"カナ", "ｶﾅ"}: true,
		{"Mase", "Maße"}: false, {"Cafe", "Café"}: false, {"Bar", "Bär"}: false, {"かな", "がな"}: false,
	} {
		for _, metadata := range []string{
			fmt.Sprintf(columns, pair[0], pair[1]),
			fmt.Sprintf(source+source, pair[0], pair[1]),
			fmt.Sprintf(source+hubKey, "S", pair[0], pair[1]),
		} {
			_, err := Load(fstest.MapFS{"a.toml": {Data: []byte(metadata)}}, "")
			assert.Equal(t, areOne, err != nil, "%s\n%v", metadata, err)
		}
	}
}
