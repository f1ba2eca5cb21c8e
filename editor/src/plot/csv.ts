/** A name as a cell that no spreadsheet takes for a formula. It mirrors `append_cell` in src/io/csv.cpp. */
function textCell(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is replaced
  const printable = text.replace(/[\0-\x08\v\f\x0e-\x1f]/g, "\ufffd");
  // A spreadsheet set to another separator splits there, whatever our quotes say.
  const safe = printable.replace(/(^|[;\t\r\n])([ "]*)(?=[=+\-@])/g, "$1$2'").replaceAll('"', '""');
  return /[,;"\t\r\n]|^ | $/.test(text) ? `"${safe}"` : safe;
}

/** Numbers read back exactly. A cell with no number is empty. */
export function csvText(names: readonly string[], columns: readonly ArrayLike<number | string>[]): string {
  const cell = (value: number | string): string =>
    typeof value === "string" ? textCell(value) : Number.isFinite(value) ? `${value}` : "";
  const lines = [names.map(textCell).join(",")];
  const rows = columns.reduce((most, column) => Math.max(most, column.length), 0);
  for (let row = 0; row < rows; row++) lines.push(columns.map((column) => cell(column[row])).join(","));
  return `${lines.join("\n")}\n`;
}
