// Written by npm run train.
export default '{"features":[],"trees":[]}' as string;
