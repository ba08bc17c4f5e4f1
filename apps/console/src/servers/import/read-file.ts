/** Unlike `File.text()`, a reader heeds the byte-order mark of UTF-16. */
export function readFile(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => {
      const text = reader.result as string;
      // The reader replaces what it can't decode, which would change a secret.
      if (!text.includes('\uFFFD') && !text.includes('\0')) resolve(text);
      else reject(new Error(`${file.name} is not text in UTF-8. Save it as that.`));
    });
    reader.addEventListener('error', () =>
      reject(new Error(`${file.name} cannot be read. It may be a folder, or may have been moved.`)),
    );
    reader.readAsText(file);
  });
}
