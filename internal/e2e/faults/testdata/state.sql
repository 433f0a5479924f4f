-- All that must be the same after a disturbed and an undisturbed run: everything but clock times and generated numbers.
SELECT 'T2.Customer', No, Name, _KeyHash, _RowHash, _ValidFrom, _ValidTill, _IsDeleted FROM T2.Customer;
SELECT 'T2.Purchase', No, Buyer, Amount, _RowHash, _ValidFrom, _ValidTill, _IsDeleted FROM T2.Purchase;
SELECT 'T1.Customer_Rejected', _RowNumber, No, Name, _State FROM T1.Customer_Rejected;
SELECT 'T1.Purchase_Rejected', _RowNumber, No, Buyer, Amount, _State FROM T1.Purchase_Rejected;
SELECT 'etl.Rejection', TableName, State, IsWaiting, KeyHash FROM etl.Rejection WHERE TableName LIKE N'source.%';
SELECT 'L2.Contact', No, Name, _ValidFrom, _ValidTill, _IsDeleted, _ToLoad FROM L2.Contact;
SELECT 'L2.Sale', No, Buyer, Amount, _ValidFrom, _ValidTill, _IsDeleted, _ToLoad FROM L2.Sale;
SELECT 'dbo.Contact', m.No, t.No, t.Name FROM dbo.Contact AS t FULL JOIN L2.Contact_Loaded AS m ON m.Id = t.Id;
SELECT 'dbo.Sale', m.No, t.Buyer, t.Amount FROM dbo.Sale AS t FULL JOIN L2.Sale_Loaded AS m ON m.Id = t.Id;
SELECT 'DV.Hub_Customer', No, _KeyHash, _LoadDate, _RecordSource FROM DV.Hub_Customer;
SELECT 'DV.Hub_Purchase', No, _KeyHash, _LoadDate, _RecordSource FROM DV.Hub_Purchase;
SELECT 'DV.Link_Bought', _KeyHash, _LoadDate FROM DV.Link_Bought;
SELECT 'DV.Sat_Names', _KeyHash, _LoadDate, _IsDeleted, Name FROM DV.Sat_Names;
SELECT 'DV.Pit_Customer', _KeyHash, _ValidFrom, _ValidTill, Names_LoadDate FROM DV.Pit_Customer;
SELECT 'etl.Delivery', TableName, FileName, FileHash, RowsDelivered, State FROM etl.Delivery WHERE TableName <> N'source.Visit';
SELECT 'T2.Visit', No, Visitor, Day, Version, _RowHash, _ValidFrom, _ValidTill FROM T2.Visit;
-- Each run of a table source is a delivery, so only the last one is compared.
SELECT TOP (1) 'watermark', CAST(Watermark AS int), State FROM etl.Delivery WHERE TableName = N'source.Visit' ORDER BY DeliveryId DESC;
SELECT 'dbo.Dim', No, Name, Since, Until, IsCurrent FROM dbo.Dim WHERE Id > 0;
SELECT 'dbo.Fact', f.No, d.No, CASE WHEN d.Id > 0 THEN d.Since END FROM dbo.Fact AS f LEFT JOIN dbo.Dim AS d ON d.Id = f.DimId;
SELECT 'etl.Error', TableName, RowNumber, BusinessKey, RuleName FROM etl.Error WHERE TableName LIKE N'source.%';
SELECT 'etl.JobInstance', TableName, Status FROM etl.JobInstance WHERE Status = 'running';
SELECT 'etl.TableState', TableName, NextStep FROM etl.TableState;
SELECT 'etl.DeliveredScope', TableName, MAX(AsOf) FROM etl.DeliveredScope WHERE TableName IN (N'source.Customer', N'source.Purchase') GROUP BY TableName;
SELECT 'etl.Catalog', TableName, Definition FROM etl.Catalog;
SELECT 'etl.Migration', Number, Checksum FROM etl.Migration;
SELECT 'etl.Deployment', Checksum FROM etl.Deployment;
SELECT 'E1.Customer', _RowNumber, No, Name FROM E1.Customer;
