package sheet

var NewTableBuilder = newTableBuilder
