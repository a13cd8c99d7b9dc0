// Texts that show what tokenizers do well and badly.

export const SAMPLES = {
  Tour: `Everything that a language model reads is first cut into tokens.
Common words stay whole, but sesquipedalian ones fall apart.
Numbers break in odd places: 3.14159265 and 1,000,000.
const greet = (name) => \`Hello, \${name}!\`;
Grüße aus Köln! Привет, мир! 你好，世界！ नमस्ते
A rare character, like 🦜 or 龘, splits into bytes.<|endoftext|>`,

  Languages: `The library opens at nine, and anyone may borrow a book.
La bibliothèque ouvre à neuf heures, et chacun peut emprunter un livre.
Библиотека открывается в девять, и каждый может взять книгу.
图书馆九点开门，任何人都可以借书。
図書館は九時に開き、誰でも本を借りられます。
도서관은 아홉 시에 열고, 누구나 책을 빌릴 수 있습니다.
पुस्तकालय नौ बजे खुलता है, और कोई भी किताब ले सकता है।
تفتح المكتبة في التاسعة، ويمكن لأي شخص أن يستعير كتابًا.
הספרייה נפתחת בתשע, וכל אחד יכול לשאול ספר.`,

  Code: `def most_common_pair(words: list[list[str]]) -> tuple[str, str]:
    """The pair that byte-pair encoding would merge next."""
    pairs = Counter()
    for word in words:
        for left, right in zip(word, word[1:]):
            pairs[left, right] += 1
    return max(pairs, key=pairs.get)

<button class="primary" onclick="mergeNextPair()">Merge</button>`,

  Numbers: `127 + 677 = 804
1275 + 6773 = 8048
Is 9.11 larger than 9.9?
$1,234,567.89 was paid on 2024-02-29 at 23:59:07.
6.02214076e23, 0xDEADBEEF, ½, ٣٫١٤
550e8400-e29b-41d4-a716-446655440000`,

  Emoji: `Common ones are cheap: 😂 ❤️ 👍
Rare ones are spelled in bytes: 🦜 🪼 🫧
A skin tone is a second character: 👋 👋🏽
A flag is two letters: 🇯🇵 🇧🇷 🇰🇪
A family is four people and three joiners: 👨‍👩‍👧‍👦
¯\\_(ツ)_/¯`,
};
