/** What a common field is called in schemas, in schema.org, in meta tags and on pages. Names are in lower case. */
export interface Meaning {
  /** A field with one of these names has this meaning. They are also the words that its markup and labels use. */
  names: string[];
  /** Paths from the page's schema.org subject, the best first. */
  properties?: string[];
  /** Names of meta tags. */
  metas?: string[];
  /** What HTML itself has for it, with an attribute after `@`. */
  elements?: string[];
  /** Words that mark something else of the same look. */
  unlike?: string[];
  /** Parts of the words that head such a list, in several languages. */
  headings?: string[];
  /** The two times that it is the sum of, each as a label. */
  parts?: string[];
  /** It is the running text of the page. */
  prose?: true;
  /** It names people, of whom one text may list several. */
  people?: true;
}

const list = (text: string): string[] => text.split(',').filter(Boolean);

function meaning(names: string, properties = '', metas = '', elements = '', unlike = ''): Meaning {
  return {
    names: list(names),
    properties: list(properties),
    metas: list(metas),
    elements: list(elements),
    unlike: list(unlike),
  };
}

export const MEANINGS: Meaning[] = [
  meaning('title,name,headline,heading', 'headline,name,title', 'og:title,twitter:title', 'h1'),
  meaning('description,summary,excerpt,abstract,synopsis', 'description', 'og:description,description'),
  { ...meaning('body,content,text,paragraph,article body,article,story', 'articleBody,text'), prose: true },
  {
    ...meaning(
      'author,by,written by,posted by,writer,byline,creator',
      'author,creator',
      'author,article:author,dc.creator,parsely-author',
      'a[rel~="author"],[class*="byline" i] a[href*="auth"]',
      'publisher,site,comment,bio',
    ),
    people: true,
  },
  meaning('publisher,published by', 'publisher'),
  meaning(
    'date,published,date published,publication date,published at,posted,date posted,created,created at,release date',
    'datePublished,datePosted,dateCreated,uploadDate',
    'article:published_time',
    'time@datetime',
    'modified,updated',
  ),
  meaning(
    'modified,updated,date modified,updated at,last updated',
    'dateModified',
    'article:modified_time,og:updated_time',
  ),
  meaning('image,photo,picture,thumbnail,cover,image url', 'image,thumbnailUrl', 'og:image,twitter:image'),
  meaning('url,link,permalink,canonical', 'url', 'og:url', 'link[rel="canonical"]@href'),
  meaning('tag,keyword,topic', 'keywords', 'article:tag,keywords', 'a[rel="tag"]'),
  meaning(
    'category,section,genre',
    'category,articleSection,genre,recipeCategory',
    'article:section',
    'a[rel~=category]',
  ),
  meaning('language', 'inLanguage'),
  meaning(
    'price,cost,sale price,current price,our price,amount',
    'offers.price,offers.priceSpecification.price,offers.lowPrice,price',
    'product:price:amount,og:price:amount',
    '',
    'old,was,list,original,compare,rrp,msrp,shipping,saving,related',
  ),
  meaning('currency,price currency', 'offers.priceCurrency', 'product:price:currency,og:price:currency'),
  meaning(
    'availability,in stock,available,stock status',
    'offers.availability',
    'product:availability,og:availability',
  ),
  meaning(
    'sku,item number,product code,product id,article number',
    'sku,offers.sku,productID',
    'product:retailer_item_id',
  ),
  meaning('isbn,isbn 13', 'isbn', 'book:isbn'),
  meaning('gtin,ean,upc,barcode', 'gtin,gtin13,gtin12,gtin14,gtin8'),
  meaning('brand,manufacturer,maker,made by,vendor', 'brand,manufacturer', 'product:brand,og:brand'),
  meaning('color,colour', 'color'),
  meaning('rating,stars,score,rating value', 'aggregateRating.ratingValue,reviewRating.ratingValue', '', '', 'count'),
  meaning('review count,rating count,number of reviews', 'aggregateRating.reviewCount,aggregateRating.ratingCount'),
  meaning('pages,page count,number of pages', 'numberOfPages'),
  {
    ...meaning('ingredient', 'recipeIngredient,ingredients'),
    headings: list('ingred,ingréd,zutaten,składniki,suroviny,malzemeler,ингредиенты,材料'),
  },
  {
    ...meaning('instruction,direction,step,method,preparation', 'recipeInstructions,step'),
    headings: list(
      'instruction,direction,method,steps,prepar,prépar,zubereitung,anleitung,procedimento,bereiding,gör så här,fremgangsm,przygotowanie,postup,приготовлени,作り方',
    ),
  },
  meaning('yield,servings,serves,portion,makes', 'recipeYield,yield', '', '', 'size,nutrition'),
  {
    ...meaning('total time,total minutes,ready in,total', 'totalTime,prepTime|cookTime', '', '', 'prep,cook'),
    parts: ['prep time', 'cook time'],
  },
  meaning('prep time,prep minutes,preparation time', 'prepTime'),
  meaning('cook time,cook minutes,cooking time', 'cookTime'),
  meaning('duration,runtime,running time', 'duration,timeRequired'),
  meaning('cuisine', 'recipeCuisine,servesCuisine'),
  meaning('calorie', 'nutrition.calories'),
  { ...meaning('director,directed by', 'director'), people: true },
  { ...meaning('actor,cast,starring', 'actor'), people: true },
  meaning('company,employer,organization', 'hiringOrganization'),
  meaning('salary,pay', 'baseSalary.value.value,baseSalary.value'),
  meaning('location,venue,place', 'location,jobLocation.address.addressLocality'),
  meaning('address,street,street address', 'address.streetAddress,location.address.streetAddress'),
  meaning('city,town,locality', 'address.addressLocality,location.address.addressLocality'),
  meaning('postcode,postal code,zip,zip code', 'address.postalCode'),
  meaning('phone,telephone,tel,phone number', 'telephone'),
  meaning('start,start date,starts at', 'startDate'),
  meaning('end,end date,ends at', 'endDate'),
];
