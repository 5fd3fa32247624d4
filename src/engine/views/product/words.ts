// The words that shops use, for text that has been folded: in lower case and without accents.

const anyOf = (list: string): string => `(?:${list.split(', ').join('|')})`;
const phrase = (list: string): RegExp => new RegExp(`(?<![a-zа-я])${anyOf(list)}(?![a-zа-я])`, 'u');

export const SOLD_OUT = phrase(
  'out of stock, sold out, (?:currently |temporarily )?unavailable, no longer available, not (?:currently )?available, ' +
    'not in stock, discontinued, listing (?:has|was) ended, ausverkauft, vergriffen, nicht (?:mehr )?(?:verfugbar|lieferbar|auf lager|vorratig), ' +
    'rupture de stock, epuisee?, indisponible, plus disponible, agotad[oa], sin stock, no (?:esta )?disponible, esaurito, non (?:e )?disponibile, ' +
    'esgotado, indisponivel, fora de estoque, sem (?:stock|estoque), uitverkocht, niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar), ' +
    'niedostepny, brak w magazynie, wyprzedan[ey], vyprodano, vypredane, neni skladem, nedostupne, elfogyott, stoc epuizat, indisponibil, ' +
    'slutsald, slut i lager, udsolgt, utsolgt, ikke pa lager, loppuunmyyty, tukendi, stokta yok, εξαντληθηκε, нет в наличии, ' +
    'нет в продаже, распродан[оа]?, товар закончился, снят с производства, немає в наявності, het hang, stok habis, ' +
    '品切れ, 在庫切れ, 売り切れ, 在庫なし, 缺货, 售罄, 已售完, 无货, 품절, 매진, สินค้าหมด, אזל (?:מה|ה)?מלאי, غير متوفر',
);

export const IN_STOCK = phrase(
  'in stock, auf lager, sofort (?:lieferbar|verfugbar), vorratig, en stock, disponibilita immediata, em (?:stock|estoque), ' +
    'op voorraad, w magazynie, skladem, skladom, na sklade, raktaron, in stoc, i lager, pa lager, varastossa, stokta var, ' +
    'в наличии, в наявності, con hang, 在庫あり, 有货, 现货, במלאי',
);

export const BUY = phrase(
  'add to (?:shopping |my )?(?:cart|bag|basket|trolley), buy(?: it)?(?: now)?, order now, pre-?order, in den (?:warenkorb|einkaufswagen), (?:jetzt |sofort-)?kaufen, ' +
    'ajouter au panier, acheter, (?:anadir|agregar) (?:a la cesta|al carrito|al carro), comprar, aggiungi al carrello, acquista, compra(?:lo)?, ' +
    'adicionar (?:ao carrinho|a sacola), in (?:de |het )?winkel(?:wagen|mand)(?:je)?, do koszyka, kup teraz, do kosiku, do kosika, koupit, kupit, kosarba, ' +
    'adauga in cos, lagg i varukorg(?:en)?, kop, kjop, kjøp, køb, ostoskoriin, sepete ekle, pirkt, в корзину, купить, купити, до кошика, στο καλαθι, ' +
    'them vao gio, カートに入れる, カートに追加, 加入购物车, 加入購物車, 立即购买, 장바구니, 구매하기, הוסף לסל, הוספה לסל, أضف إلى السلة',
);

/** Stands before a price that is no longer asked. */
export const FORMER_PRICE = phrase(
  'was, rrp, msrp, list price, old price, regular price, original price, retail price, compare at, previous price, uvp, statt, ' +
    'unverb\\. preisempf, vorher, prix conseille, ancien prix, au lieu de, avant, antes, pvpr, precio (?:anterior|recomendado|habitual), ' +
    'prezzo (?:consigliato|di listino), anziche, adviesprijs, puvodni cena, bezna cena, старая цена, 定価, 原价, 정가',
);

/** Stands near an amount that is not the product's price. */
export const OTHER_AMOUNT = phrase(
  'save, savings?, off, discount, coupon, voucher, cashback, shipping, delivery, postage, orders? over, approximately, deposit, ' +
    'per month, a month, /mo, monthly, instal?ments?, payments of, sparen?, ersparnis, versand, lieferung, monat(?:lich)?, raten?, economi[sz]ez?, livraison, par mois, ' +
    'ahorras?, envio, cuotas?, al mes, risparmi[ao]?, spedizione, frete, portes, parcelas?, sem juros, \\d+ ?x de, verzend\\w*, dostawa, doprava, ' +
    'доставка, скидка, экономия, в месяц, мес, кредит, рассрочк[аиу], бонус(?:ов|ы)?, 送料, 运费, 배송비',
);

export const WITHOUT_TAX = phrase(
  'ex(?:cl?)?\\.? (?:vat|tax|gst|btw|moms), excluding \\w+, exkl\\.? (?:mwst|moms), zzgl\\.? mwst, netto, ht, sin iva, sem iva, iva esclusa, bez (?:dph|vat|pdv), без ндс, 税抜',
);

/** Names for the shop's own number, best first. Makers' numbers and bar codes are not among them. */
export const SKU_LABELS = [
  'sku, asin, (?:item|product|article|stock|catalog(?:ue)?|style|listing) ?(?:number|no|nr|code|id|#), art(?:ikel)?[.-]{0,2} ?(?:nr|nummer|no), ' +
    'bestell-?(?:nr|nummer), produkt-?(?:nr|nummer|code), (?:numero|code) (?:de l.|d.|du )?(?:article|produit|objet|oggetto|articolo), ' +
    'cod(?:igo|ice|\\.)? (?:d[eo]l? )?(?:producto|produto|prodotto|articolo|articulo|artigo|produs), numero d[eo] (?:articulo|artigo), ' +
    'id (?:d[eou]l? )?(?:produ(?:c?to|it|ktu)|prodotto|товара), productnummer,  varenummer, varenr, tuotenumero, (?:kod|numer) (?:produktu|towaru|zbozi|tovaru|katalogowy), cikkszam, urun kodu, stok kodu, ' +
    'produkta kods, prekes kodas, tootekood, артикул, арт, код товар[ау], код продукта, κωδικος(?: προιοντος)?, ma san pham, ' +
    '商品番号, 商品コード, 品番, 商品编号, 货号, 상품 ?번호, 상품 ?코드, รหัสสินค้า, קוד מוצר, מק"ט',
  'ref(?:erence|erencia|erenz|erentie)?, rif(?:erimento)?, code, codigo, codice, cod, kod, код, item, indeks',
].map((list) => new RegExp(`(?<!\\p{L})${anyOf(list)}(?!\\p{L})`, 'u'));

export const BRAND_LABEL =
  /^(?:brand(?: name)?|marke|marque|marca|merk|marka|znacka|бренд|ブランド|品牌|브랜드)(?: ?:|$)/;
export const GTIN_LABEL = /^(?:gtin|ean|upc|isbn|barcode)(?:-? ?1[234]| code)?(?![a-z\d])/;

export const NEGATION = phrase(
  'not, no longer, nicht, pas, plus, non, nao, niet, nie, neni, nincs, ej, inte, ikke, не, нет, אינו, לא',
);
