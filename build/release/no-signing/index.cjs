// Takes the place of @vscode/vsce-sign, whose licence allows use only with Microsoft's own products.
// vsce loads it at once, but calls it only to sign or verify, which packing does not do.
